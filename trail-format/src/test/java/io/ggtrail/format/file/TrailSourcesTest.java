package io.ggtrail.format.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.Problem;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Tables;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveOutputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrailSourcesTest {
    @TempDir
    Path folder;

    private Path plain;
    private List<String> expected;

    @BeforeEach
    void writeThreeFilesWithOneTransaction() throws IOException {
        plain = Files.createDirectory(folder.resolve("plain"));
        try (TrailWriter writer = new TrailWriter(plain.resolve("r3"), 9, ByteOrders.BIG)) {
            Table table = writer.begin("5", "x", Instant.EPOCH).table("S.T", Fixtures.ID);
            for (int file = 0; file < 3; file++) {
                if (file > 0) {
                    writer.nextFile();
                }
                writer.write(Edit.insert(table, "ID=" + file), file == 0, file == 2);
            }
        }
        expected = Fixtures.read(plain).lines();
        assertThat(expected).hasSize(3).allMatch(line -> line.contains(" 5 x committed"));
    }

    private static OutputStream compressing(String format, Path path) throws IOException {
        OutputStream out = Files.newOutputStream(path);
        return format == null ? out : new CompressorStreamFactory().createCompressorOutputStream(format, out);
    }

    @ParameterizedTest
    @CsvSource({"gz,gz", "bzip2,bz2", "xz,xz", "zstd,zst"})
    void compressedPlainAndShortNamesMixAmongStrays(String format, String suffix) throws IOException {
        Path packed = plain.resolve("r3000000010." + suffix);
        try (OutputStream out = compressing(format, packed)) {
            Files.copy(plain.resolve("r3000000010"), out);
        }
        Files.delete(plain.resolve("r3000000010"));
        Files.move(plain.resolve("r3000000009"), plain.resolve("r3000009"));
        Files.writeString(plain.resolve("db202401"), "stray");
        Files.writeString(plain.resolve("r3000000011.bak"), "stray");
        assertThat(Fixtures.read(plain).lines()).isEqualTo(expected);
        assertThat(Fixtures.read(plain.resolve("r3")).lines()).isEqualTo(expected);
        Files.write(packed, Arrays.copyOf(Files.readAllBytes(packed), 60));
        assertThat(Fixtures.read(plain.resolve("r3")).problems())
                .anyMatch(problem -> problem.hidesChanges() && problem.message().contains(packed.toString()));
    }

    @ParameterizedTest
    @CsvSource({"zip,,a.zip", "tar,,a.tar", "tar,gz,a.tar.gz", "tar,gz,a.tgz", "tar,zstd,a.tar.zst"})
    void archivesAreReadInAnyOrderAndUnpackNothing(String archiver, String compressor, String name) throws IOException {
        try (ArchiveOutputStream<ArchiveEntry> out = new ArchiveStreamFactory()
                .createArchiveOutputStream(archiver, compressing(compressor, folder.resolve(name)))) {
            for (String member : List.of("r3000000011", "r3000000009", "r3000000010")) {
                out.putArchiveEntry(out.createArchiveEntry(plain.resolve(member), "../out/" + member));
                Files.copy(plain.resolve(member), out);
                out.closeArchiveEntry();
            }
        }
        Fixtures.Read read = Fixtures.read(folder.resolve(name));
        assertThat(read.problems()).isEmpty();
        assertThat(read.lines()).isEqualTo(expected);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("plain", name);
    }

    @Test
    void aPathOfAnotherFileSystemIsRead() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("other.zip"), Map.of("create", true))) {
            Path inside = Files.createDirectory(zip.getPath("/dirdat"));
            for (String name : plain.toFile().list()) {
                Files.copy(plain.resolve(name), inside.resolve(name));
            }
            assertThat(Fixtures.read(inside).lines()).isEqualTo(expected);
            assertThat(Fixtures.read(inside.resolve("r3")).lines()).isEqualTo(expected);
        }
    }

    @Test
    void aStoreBringsPlainAndCompressedFilesAndSaysWhenOneEndsEarly() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream("gz", packed)) {
            Files.copy(plain.resolve("r3000000010"), out);
        }
        Map<String, byte[]> objects = new HashMap<>(Map.of(
                "bucket/r3000000009", Files.readAllBytes(plain.resolve("r3000000009")),
                "bucket/r3000000010.gz", packed.toByteArray(),
                "bucket/r3000000011", Files.readAllBytes(plain.resolve("r3000000011")),
                "bucket/notes.txt", new byte[9]));
        TrailStore store = new TrailStore() {
            @Override
            public List<Entry> list() {
                return objects.keySet().stream()
                        .map(name -> new Entry(name, objects.get(name).length))
                        .toList();
            }

            @Override
            public ByteSource open(String name) {
                return (offset, into, at, length) ->
                        new ByteArrayInputStream(objects.get(name), (int) offset, length).readNBytes(into, at, length);
            }
        };
        try (Trail trail = Trail.open(store, new Tables())) {
            assertThat(Fixtures.read(trail).lines()).isEqualTo(expected);

            objects.compute("bucket/r3000000011", (name, bytes) -> Arrays.copyOf(bytes, bytes.length - 9));
            assertThat(Fixtures.read(trail).problems())
                    .anyMatch(problem ->
                            problem.hidesChanges() && problem.message().contains("that were listed"));
        }
    }

    @Test
    void aRenamedFileIsNumberedByItsHeader() throws IOException {
        assertThat(Trail.open(Files.move(plain.resolve("r3000000010"), folder.resolve("evidence")))
                        .firstFile()
                        .seqno())
                .isEqualTo(10);
        assertThat(Fixtures.read(plain).problems())
                .extracting(Problem::message)
                .containsExactly("file 10 is missing from the trail");
        assertThatThrownBy(() -> Trail.open(plain).requireFile(10)).hasMessageContaining("9, 11");
    }

    @Test
    void aFolderWithTwoTrailsIsRefusedWithTheirNames() throws IOException {
        Files.copy(plain.resolve("r3000000010"), plain.resolve("zz000000001"));
        assertThatThrownBy(() -> Trail.open(plain)).hasMessageContaining("r3, zz");
    }
}
