package io.ggtrail.format.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.TrailException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTest {
    private static Image image(String valueHex, boolean little) {
        byte[] value = HexFormat.of().parseHex(valueHex);
        byte[] bytes = ByteBuffer.allocate(6 + value.length)
                .order(little ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN)
                .putShort((short) 0)
                .putShort((short) (value.length + 2))
                .putShort((short) 0)
                .put(value)
                .array();
        Image.Pointer pointer = new Image.Pointer();
        Image image = pointer.aim(bytes, 0, bytes.length, little);
        assertThat(pointer.index(1)).isNull();
        return image;
    }

    private static Column column(int type, int subType, int scale, int charset, boolean little) {
        return new Column(
                0,
                ColumnDefinition.of("C", type, subType, 8, scale),
                new Encodings(charset, 1),
                null,
                Tables.Remedies.NONE,
                little);
    }

    @ParameterizedTest
    @CsvSource({
        "130,0,0,0,false,fffe,-2",
        "131,0,0,0,false,fffe,65534",
        "132,0,0,0,true,0000000a,10",
        "134,3,2,0,true,fffffffffffffffb,-0.05",
        "135,0,0,0,false,ffffffffffffffff,18446744073709551615",
        "134,0,-2,0,false,0000000000000003,300",
        "142,0,0,0,false,3fc00000,1.5",
        "143,0,0,0,false,c004000000000000,-2.5",
        "64,0,0,1003,false,000180,€",
        "64,0,0,10054,false,0001c6,Ж",
        "64,0,0,1047,false,0002c1c2,AB",
        "64,0,0,5024,false,000282a0,あ",
        "64,7,0,1003,false,0002c3a9,é",
        "64,0,0,0,false,0003efbfbd,\uFFFD",
        "66,0,0,0,true,0200e900,é",
        "2,0,0,0,false,00e9,é",
        "64,1,0,0,true,020000e9,é",
        "64,4,0,0,false,0002dead,DEAD",
        "0,5,0,0,false,00016120,'a '",
        "64,0,0,536870912,false,000161,a",
        "191,0,0,0,false,000a323032322d31322d3232,2022-12-22"
    })
    void decodes(int type, int subType, int scale, int charset, boolean little, String hex, String text) {
        Column column = column(type, subType, scale, charset, little);
        assertThat(image(hex, little).value(column))
                .returns(Value.Status.PRESENT, Value::status)
                .returns(text, Value::text);
        assertThat(image(hex, little).fingerprint(column, 0)).isEqualTo(Fingerprint.of(text));
    }

    @ParameterizedTest
    @CsvSource({
        "64,0,0,false,0001e9,not valid UTF-8",
        "64,0,536870912,false,0001e9,beyond ASCII",
        "64,0,0,false,000561,length prefix",
        "134,0,0,false,0001,8 bytes",
        "142,0,0,true,3fc00000,unconfirmed",
        "150,0,0,false,12,not published",
        "192,0,0,false,6162,not a date",
        "64,2,0,false,00026162,not a number",
        "64,0,8,false,0003eda080,not valid"
    })
    void showsHexWithTheReason(int type, int subType, int charset, boolean little, String hex, String reason) {
        Value value = image(hex, little).value(column(type, subType, 0, charset, little));
        assertThat(value.status()).isEqualTo(Value.Status.UNDECODED);
        assertThat(value.reason()).contains(reason);
        assertThat(hex).endsWithIgnoringCase(value.text());
    }

    @ParameterizedTest
    @CsvSource({
        "64,2,9005,09005.0",
        "64,2,.5,+0.50",
        "64,2,1E3,1000",
        "64,2,-0.0,0",
        "64,2,-1.5,-1.50",
        "0,0,'WA  ',WA",
        "0,0,'é ',é",
        "64,4,1E2B,1e2b",
        "192,0,1995-12-31:15:00:00.000,1995/12/31T15:00",
        "192,0,1995-12-31,1995-12-31 00:00:00",
        "192,0,1995-12-31:15:00:00.50 +01:00,1995-12-31 15:00:00.5+01:00",
        "192,0,1995-12-31:23:30:00.250 -01:00,1996-01-01T00:30:00.25Z",
        "192,0,1995-12-31:15:00:00 EUROPE/OSLO,1995-12-31 14:00 UTC",
        "192,0,1995-12-31:15:00:00 +5:30,1995-12-31 10:30+0100"
    })
    void spellingsOfOneValueAreEqualAndShareAFingerprint(int type, int subType, String left, String right) {
        assertThat(column(type, subType, 0, 0, false).isEqual(left, right)).isTrue();
        assertThat(Fingerprint.of(left)).isEqualTo(Fingerprint.of(right));
    }

    @ParameterizedTest
    @CsvSource({"1995-31-12", "1995-02-30", "31-DEC-95", "1995-12-31 15:00 Nowhere", "2026-10-25 02:30 Europe/Oslo"})
    void aDateThatSettlesNoMomentIsNotAValue(String typed) {
        assertThat(column(192, 0, 0, 0, false).canonical(typed)).isNull();
    }

    @ParameterizedTest
    @ValueSource(longs = {Fingerprint.NEEDS_TEXT, Fingerprint.UNDECODABLE, Fingerprint.OF_NULL, Long.MAX_VALUE})
    void noIntegerPassesForASentinel(long value) {
        long stored = image(HexFormat.of().toHexDigits(value), false).fingerprint(column(134, 0, 0, 0, false), 0);
        assertThat(stored)
                .isEqualTo(Fingerprint.of(Long.toString(value)))
                .isNotIn(Fingerprint.NEEDS_TEXT, Fingerprint.UNDECODABLE);
    }

    private static Value time(String text) {
        return new Value(Value.Status.PRESENT, Value.Type.TIME, text, null);
    }

    @Test
    void aValueComesAsItsJavaType() {
        assertThat(image("ffffffffffffff6a", false)
                        .value(column(134, 3, 2, 0, false))
                        .number())
                .isEqualTo(new BigDecimal("-1.50"));
        assertThat(image("0002dead", false).value(column(64, 4, 0, 0, false)).bytes())
                .containsExactly(0xde, 0xad);
        assertThat(time("1995-12-31").time()).isEqualTo(LocalDate.of(1995, 12, 31));
        assertThat(time("15:00:00.50").time()).isEqualTo(LocalTime.parse("15:00:00.5"));
        assertThat(time("1995-12-31 15:00:00.123456789").time())
                .isEqualTo(LocalDateTime.parse("1995-12-31T15:00:00.123456789"));
        assertThat(time("1995-12-31 15:00:00 EUROPE/OSLO").time())
                .isEqualTo(OffsetDateTime.parse("1995-12-31T15:00+01:00"));
    }

    @Test
    void aValueRefusesATypeThatWouldNotHoldIt() {
        assertThatThrownBy(Value.NULL::number)
                .isInstanceOf(TrailException.class)
                .hasMessage("the value is NULL, not NUMBER");
        assertThatThrownBy(time("1995-12-31")::bytes).hasMessage("the value is TIME, not BYTES");
        assertThatThrownBy(time("15:00:00.1234567891")::time).hasMessageContaining("holds exactly");
        assertThatThrownBy(image("7fc00000", false).value(column(142, 0, 0, 0, false))::number)
                .hasMessage("no BigDecimal holds NaN");
    }

    @Test
    void imagesAreEqualByTheirBytes() {
        assertThat(image("000161", false).copy())
                .isEqualTo(image("000161", false))
                .hasSameHashCodeAs(image("000161", false))
                .isNotEqualTo(image("000162", false));
    }

    @Test
    void textIsNotComparedAsANumber() {
        assertThat(column(64, 0, 0, 0, false).isEqual("007", "7")).isFalse();
    }

    @Test
    void realDefinitionsFilesParse() throws IOException {
        assertThat(DefinitionsFile.read(Fixtures.sample("defs/hr.def")).columnsOf("hr.employees"))
                .hasSize(11);
        DefinitionsFile latin = DefinitionsFile.read(Fixtures.sample("defs/lhclog.def"));
        assertThat(Encodings.describe(latin.encodings().ordinary())).isEqualTo("ISO-8859-1");
        byte[] cut = Arrays.copyOf(Files.readAllBytes(Fixtures.sample("real/tc.def")), 1000);
        assertThatThrownBy(() -> DefinitionsFile.parse(cut, "cut.def")).hasMessageContaining("cut.def, line");
    }
}
