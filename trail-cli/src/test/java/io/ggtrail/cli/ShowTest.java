package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShowTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"real/tr000000000", "real/tc000000", "made/le000000003"})
    void showAndScanMatchTheIndependentAnswers(String name) throws IOException {
        Path trail = Cli.shared("trails/" + name);
        Path defs = Cli.shared("trails/real/tc.def");
        List<JsonNode> answers = Files.readAllLines(Cli.shared("trails/" + name + ".jsonl")).stream()
                .map(Cli::parse)
                .toList();
        Cli scan = Cli.run("scan", trail, "--format json --defs", defs);
        assertThat(scan.status()).isZero();
        assertThat(scan.json()).hasSameSizeAs(answers);
        for (int index = 0; index < answers.size(); index++) {
            JsonNode answer = answers.get(index);
            JsonNode shown = Cli.run(
                            "show",
                            trail,
                            "--seqno",
                            answer.get("seqno"),
                            "--rba",
                            answer.get("rba"),
                            "--format json --defs",
                            defs)
                    .json()
                    .get(0);
            for (JsonNode actual : List.of(scan.json().get(index), shown)) {
                answer.properties()
                        .forEach(field -> assertThat(actual.get(field.getKey()))
                                .as(field.getKey())
                                .isEqualTo(field.getValue()));
            }
        }
    }

    @Test
    void aCompactUpdateIsRebuiltAndItsBytesAreAnnotated() {
        assertThat(Cli.run("show", Cli.real(), "--rba 4,300 --hex --zone America/New_York")
                        .out())
                .contains(
                        "CSN 7824137919",
                        "2015-11-05 13:45:39.000000 -05:00",
                        "before PRODUCT_AMOUNT: index, length",
                        "LOGCSN")
                .containsPattern("\\* PRODUCT_PRICE +14000.00 +15000.00 +after")
                .containsPattern("TRANSACTION_ID +100 +before");
    }

    @Test
    void refusalsNameWhatIsThere() {
        assertThat(Cli.run("show", Cli.real(), "--at 0:4301"))
                .matches(cli -> cli.status() == 2)
                .extracting(Cli::err)
                .asString()
                .contains("0:4300", "0:4586");
        assertThat(Cli.run("show", Cli.real(), "--at 3:0").err()).contains("no file 3", "are 0");
        assertThat(Cli.run("show", Cli.real().getParent(), "--at 0:0").err()).contains("tc, tr");
    }

    @Test
    void metadataAndTheHeaderAreShown() {
        assertThat(Cli.run("show", Cli.real(), "--at 0:0 --at 0:1414 --at 0:2264")
                        .out())
                .contains("ETEST", "ORA1120I", "PRODUCT_PRICE");
    }

    @Test
    void withoutDefinitionsColumnsAreHexAndEitherRecordOfAPairIsFound() {
        Cli cli = Cli.run("show", Cli.shared("trails/real/tc"), "--at 0:2891 --format json");
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.err()).contains("--defs");
        assertThat(cli.each("/rba")).containsExactly("3107");
        assertThat(cli.each("/row/#0")).containsExactly("000442494C4C");
    }

    @Test
    void historyFillsMissingColumnsAndSaysFromWhere() {
        Cli cli = Cli.run("show", Cli.shared("trails/made"), "--at 3:1385 --history --format json");
        assertThat(cli.each("/row/PRICE")).containsExactly("99.00");
        assertThat(cli.each("/origin/PRICE")).containsExactly("3:1201");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "show --at",
                "scan",
                "scan --format json",
                "scan --format sql",
                "stats",
                "info",
                "explain",
                "logdump"
            })
    void controlCharactersNeverComeOutRaw(String command) {
        Position at;
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            Table table = writer.begin("1", "\033x", Instant.EPOCH).table("S.T\033[2J", Cli.ID, Cli.text("N\u009b"));
            at = writer.commit(new Edit(
                            RecordType.INSERT,
                            table,
                            null,
                            Map.of("ID", "1", "N\u009b", "\033]0;x\007\u009b\177"),
                            new byte[0]))
                    .get(0);
        }
        List<Object> args = new ArrayList<>(List.of(command.split(" ", -1)));
        args.addAll(
                command.startsWith("show")
                        ? List.of(at, "--hex", folder)
                        : command.equals("explain") ? List.of("--trail", folder) : List.of(folder));
        Cli cli = Cli.typing(
                command.equals("logdump") ? "detail row;n 9;count detail" : "TRAIL_SEQNO,TRAIL_RBA\n0," + at.rba(),
                args.toArray());
        assertThat(cli.out()).contains("S.T");
        assertThat(cli.out() + cli.err()).doesNotContainPattern("[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f]");
    }
}
