package io.ggtrail.format;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.Keys;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.table.DefinitionsFile;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** The targets for Jazzer, which the property tests also run. Any exception but a refusal is a bug. */
public final class Fuzz {
    private static Path folder;

    private Fuzz() {}

    /** Input that starts with an asterisk, as a DEFGEN file does, is read as one; anything else as a trail. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        try {
            if (input.length > 0 && input[0] == '*') {
                DefinitionsFile file = DefinitionsFile.parse(input, "fuzzed");
                file.tables()
                        .keySet()
                        .forEach(name ->
                                new Tables(file, null, false, Tables.Remedies.NONE).named(name, Encodings.NONE, false));
                return;
            }
            if (folder == null) {
                folder = Files.createTempDirectory("fuzz");
                folder.toFile().deleteOnExit();
                folder.resolve("fz000000000").toFile().deleteOnExit();
            }
            readEverything(Files.write(folder.resolve("fz000000000"), input));
        } catch (TrailException refused) {
            requireNonNull(refused.getMessage());
        }
    }

    /** Changes up to three bytes, and sometimes cuts the rest off. */
    public static void assertSurvivesDamage(byte[] original, Random random) {
        byte[] bytes = original.clone();
        for (int changes = random.nextInt(4); changes > 0; changes--) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
        }
        byte[] input = random.nextInt(4) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
        assertThatNoException().isThrownBy(() -> fuzzerTestOneInput(input));
    }

    private static void readEverything(Path file) {
        Selection keys = new Selection().keys(new Keys(List.of(Key.parse("CUST_CODE=ANN"), Key.bare("41"))));
        try (Trail trail = Trail.open(file);
                ChangeCursor changes = new ChangeCursor(trail, new TrailListener() {
                    @Override
                    public void problem(Problem problem) {}

                    @Override
                    public void otherRecord(TrailRecord record) {
                        record.table();
                        record.parts();
                        record.tableIndex();
                    }
                });
                RecordCursor records = new RecordCursor(trail, problem -> {})) {
            Optional.ofNullable(records.fileHeader()).ifPresent(FileHeader::fields);
            Position last = Position.START;
            while (changes.next()) {
                keys.test(changes);
                changes.layoutFault();
                changes.changesKey();
                Fixtures.describe(Change.of(changes));
                last = changes.position();
            }
            new Seek(trail).find(last);
        }
    }
}
