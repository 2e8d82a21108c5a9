package io.ggtrail.format.change;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.Fuzz;
import io.ggtrail.format.Position;
import io.ggtrail.format.RandomTrail;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Tables;
import io.ggtrail.format.write.SliceWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TrailPropertiesTest {
    @Property(seed = "1403")
    void writtenChangesReadBackEqualInEveryDialect(@ForAll @IntRange(max = 63) int dialect) throws IOException {
        try (RandomTrail trail = new RandomTrail(dialect, dialect, 25, 20)) {
            Fixtures.Read read = Fixtures.read(trail.folder);
            assertThat(read.problems()).isEmpty();
            assertThat(read.changes()).hasSameSizeAs(trail.written);
            for (int index = 0; index < trail.written.size(); index++) {
                RandomTrail.Written expected = trail.written.get(index);
                Change change = read.changes().get(index);
                assertThat(Arrays.asList(
                                change.position(),
                                change.csn(),
                                change.state(),
                                values(change, change.before()),
                                values(change, change.after())))
                        .containsExactly(
                                expected.position(),
                                expected.csn(),
                                expected.state(),
                                expected.edit().before(),
                                expected.edit().after());
            }
        }
    }

    @Property(tries = 8, seed = "1403")
    void aParallelScanEqualsASerialOneWithAndWithoutDamage(@ForAll long seed, @ForAll boolean manyFiles)
            throws IOException {
        try (RandomTrail generated = new RandomTrail(seed, (int) seed & 63, 1200, manyFiles ? 400 : 50_000);
                Trail trail = Trail.open(generated.folder)) {
            Random random = new Random(seed);
            for (int holes = random.nextInt(3) * 6; holes > 0; holes--) {
                TrailFile victim =
                        trail.files().get(random.nextInt(trail.files().size()));
                try (RandomAccessFile file = new RandomAccessFile(victim.path().toFile(), "rw")) {
                    file.seek(random.nextInt((int) file.length() - 100));
                    file.write(new byte[random.nextInt(100)]);
                }
            }
            Fixtures.Read parallel = new Fixtures.Read(new ArrayList<>(), new ArrayList<>());
            new TrailScan(trail, parallel.problems()::add).threads(4).forEach(new Selection(), parallel.changes()::add);
            Fixtures.Read serial = Fixtures.read(trail);
            List<String> expected = serial.lines();
            List<String> actual = parallel.lines();
            int mismatch = Arrays.mismatch(actual.toArray(), expected.toArray());
            assertThat(actual.stream().skip(Math.max(0, mismatch)).findFirst())
                    .isEqualTo(expected.stream().skip(Math.max(0, mismatch)).findFirst());
            assertThat(parallel.problems()).isEqualTo(serial.problems());
        }
    }

    @Property(tries = 15, seed = "1403")
    void seekingAnyRecordEqualsScanningToIt(@ForAll long seed) throws IOException {
        try (RandomTrail generated = new RandomTrail(seed, (int) seed & 63, 15, 4);
                Trail trail = Trail.open(generated.folder)) {
            for (Change change :
                    Fixtures.read(trail).changes().stream().limit(80).toList()) {
                for (Position position : List.of(change.firstPosition(), change.position(), change.lastPosition())) {
                    assertThat(Fixtures.describe(new Seek(trail).change(position)))
                            .isEqualTo(Fixtures.describe(change));
                }
            }
        }
    }

    @Property(tries = 200, seed = "1403")
    void everyChangeThatDamageDoesNotTouchSurvivesIt(@ForAll long seed) throws IOException {
        try (RandomTrail generated = new RandomTrail(seed, (int) seed & 63, 20, 1_000_000)) {
            List<Change> sound = Fixtures.read(generated.folder).changes();
            Random random = new Random(seed);
            int victim = 1 + random.nextInt(sound.size() - 2);
            Change hit = sound.get(victim);
            try (RandomAccessFile file =
                    new RandomAccessFile(generated.folder.resolve("r3000000004").toFile(), "rw")) {
                file.seek(hit.rba() + random.nextInt(20));
                file.write(new byte[1 + random.nextInt(30)]);
            }
            try (Trail trail =
                    Trail.open(List.of(generated.folder), new Tables(null, null, true, Tables.Remedies.NONE))) {
                Map<Position, Change> left = Fixtures.read(trail).changes().stream()
                        .collect(Collectors.toMap(Change::position, change -> change));
                for (Change change : sound) {
                    if (!change.position().equals(hit.position())) {
                        Change kept = left.get(change.position());
                        assertThat(kept).as("%s", change).isNotNull();
                        assertThat(Arrays.asList(values(kept, kept.before()), values(kept, kept.after())))
                                .containsExactly(values(change, change.before()), values(change, change.after()));
                    }
                }
            }
        }
    }

    @Property(tries = 15, seed = "1403")
    void aSliceOfAnyChangesReadsBackEqual(@ForAll long seed) throws IOException {
        try (RandomTrail generated = new RandomTrail(seed, (int) seed & 63, 30, 20);
                Trail trail = Trail.open(generated.folder)) {
            Random random = new Random(seed);
            List<Change> chosen = Fixtures.read(trail).changes().stream()
                    .filter(change -> random.nextBoolean())
                    .toList();
            Path file = generated.folder.resolve("slice");
            try (OutputStream out = Files.newOutputStream(file);
                    SliceWriter slice = new SliceWriter(trail, out)) {
                for (Change change : chosen) {
                    slice.copy(SliceWriter.Span.of(change));
                }
                slice.finish();
            }
            Fixtures.Read read = Fixtures.read(file);
            assertThat(read.problems()).isEmpty();
            assertThat(read.changes().stream().map(TrailPropertiesTest::withoutPositions))
                    .isEqualTo(chosen.stream()
                            .map(TrailPropertiesTest::withoutPositions)
                            .toList());
        }
    }

    @Property(tries = 300, seed = "1403")
    void aCutOrChangedByteGivesSoundRecordsOrAClearError(@ForAll long seed) throws IOException {
        try (RandomTrail generated = new RandomTrail(seed, (int) seed & 63, 4, 1_000_000)) {
            Fuzz.assertSurvivesDamage(Files.readAllBytes(generated.folder.resolve("r3000000004")), new Random(seed));
        }
    }

    private static String withoutPositions(Change change) {
        return Fixtures.describe(change).replaceAll("\\b\\d+:\\d+\\b", "");
    }

    private static Map<String, String> values(Change change, Image image) {
        if (image == null) {
            return null;
        }
        Map<String, String> values = new HashMap<>();
        change.table().columns().stream()
                .filter(image::has)
                .forEach(column -> values.put(column.name(), image.value(column).text()));
        return values;
    }
}
