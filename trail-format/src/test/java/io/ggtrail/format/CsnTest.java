package io.ggtrail.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsnTest {
    @ParameterizedTest
    @CsvSource({
        "99999,100000",
        "0/FFFFFF,0/5002818",
        "00000000/05002818,1/0",
        "000000000000000000002:000000000000999,000000000000000000010:000000000000004",
        "0000001a:000000f0:0003,0000001A:00000100:0001"
    })
    void eachDatabaseComparesInItsOwnOrder(String lower, String higher) {
        assertThat(Csn.compare(lower, higher)).isNegative();
        assertThat(Csn.compare(higher, lower)).isPositive();
    }

    @Test
    void leadingZerosDoNotCount() {
        assertThat(Csn.compare("00000000/05002818", "0/5002818")).isZero();
        assertThat(Csn.hash("00000000/0500281a")).isEqualTo(Csn.hash("0/500281A"));
    }

    @Test
    void aHexadecimalNumberComparesByItsValue() {
        assertThat(Csn.compareTyped("7824137915", Csn.parse("0x1D25ADEBB"))).isZero();
        assertThat(Csn.compareTyped("7824137916", "0X1d25adebb")).isPositive();
        assertThat(Csn.compareTyped("17", "0x12")).isNegative();
        assertThat(Csn.hash("0x1D25ADEBB")).isEqualTo(Csn.hash("7824137915"));
    }

    @ParameterizedTest
    @CsvSource({"0/5002818,0:5002818", "00002:00999,2:3E7", "00CA12,51730", "001234,0x1234", "7824137915,0x1:D25ADEBB"})
    void aBaseOrSeparatorThatMayNotBeTheTrailsIsRefused(String csn, String typed) {
        assertThatThrownBy(() -> Csn.compareTyped(csn, typed)).hasMessageContaining("does not have the form");
    }

    @Test
    void anotherDatabasesFormIsRefused() {
        assertThatThrownBy(() -> Csn.compareTyped("0/5002818", "123")).hasMessageContaining("does not have the form");
    }
}
