package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
    @TempDir
    Path folder;

    private long rba;

    @BeforeEach
    void writeTrail() {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.LITTLE)) {
            Table table = writer.table("APP.CAFÉ", Cli.text("CODE").asKey(), Cli.text("NOTE"));
            writer.begin("100", "1.1.1", Instant.parse("2026-01-01T00:00:00Z"));
            rba = writer.commit(Edit.delete(table, "CODE=é|NOTE=ü"), Edit.delete(table, "CODE=\uFFFD|NOTE=x"))
                    .get(0)
                    .rba();
        }
    }

    private Path windows(String text) throws IOException {
        return Files.writeString(folder.resolve("input"), text.replace("@", Long.toString(rba)), ISO_8859_1);
    }

    private Cli explain(Path file, String options) {
        return Cli.run("explain", file, "--format json" + options + " --trail", folder.resolve("aa"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ERR_MSG,TRAIL_SEQNO,TRAIL_RBA,Geprüft\nORA-01403: aucune donnée,0,@,für\n",
                "OCI Error ORA-01403: aucune donnée\nOperation failed at seqno 0 rba @\nNOTE = ü\n",
                "{\"err_msg\":\"ORA-01403: donnée\",\"seqno\":0,\"rba\":@}"
            })
    void aStrayByteInOtherTextDoesNoHarm(String text) throws IOException {
        Cli cli = explain(windows(text), "");
        assertThat(cli.each("/finding")).containsExactly("never-delivered");
        assertThat(cli.status()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ERR_NUM,KEY_VALUES\n1403,CODE=é\n",
                "SRC_TABLE,SEQNO,RBA\nAPP.CAFÉ,0,@\n",
                "Operation failed at seqno 0 rba @\nCODE = é\n",
                "OCI Error ORA-01403\nOperation failed at seqno 0 rba\u00a0@\n",
                "INFO OGG-00001 x\nERROR OGG-01296 Error mapping from APP.CAFÉ to B.C. Operation failed at seqno 0 rba @.\n"
            })
    void inAKeyANameOrAPositionItNeedsTheEncoding(String text) throws IOException {
        Cli refused = explain(windows(text), "");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("line 2", "--encoding");
        assertThat(explain(windows(text), " --encoding windows-1252").each("/change/rba"))
                .containsExactly(Long.toString(rba));
    }

    @Test
    void keysAndInstantiationTakeItToo() throws IOException {
        Path trail = folder.resolve("aa");
        Path keys = windows("CODE,Geprüft\nx,ü\né,\n");
        assertThat(Cli.run("stats", trail, "--keys", keys).err()).contains("line 3", "--encoding");
        assertThat(Cli.run("scan", trail, "--count --encoding cp1252 --keys", keys)
                        .out())
                .isEqualTo("1\n");

        Path loads = windows("SOURCE_OBJECT_OWNER,SOURCE_OBJECT_NAME,INSTANTIATION_SCN\nAPP,CAFÉ,100\n");
        Path row = Files.writeString(folder.resolve("row"), "SEQNO,RBA\n0," + rba);
        assertThat(explain(row, " --instantiation " + loads).err()).contains("line 2", "--encoding");
        assertThat(explain(row, " --encoding cp1252 --instantiation " + loads).each("/finding"))
                .containsExactly("before-instantiation");
    }

    @Test
    void aReplacementCharacterThatTheFileHoldsIsAValue() {
        assertThat(Cli.typing("CODE=\uFFFD", "scan", folder.resolve("aa"), "--count --keys -")
                        .out())
                .isEqualTo("1\n");
    }

    @Test
    void utf16WithoutAMarkIsNotTakenForKeys() throws IOException {
        Path keys = Files.writeString(folder.resolve("keys"), "é\r\n", UTF_16LE);
        assertThat(Cli.run("scan", folder.resolve("aa"), "--keys", keys).err()).contains("--encoding UTF-16LE");
        assertThat(Cli.run("scan", folder.resolve("aa"), "--count --encoding UTF-16LE --keys", keys)
                        .out())
                .isEqualTo("1\n");
    }
}
