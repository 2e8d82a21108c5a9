package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoubtfulFilesTest {
    @TempDir
    Path folder;

    private Path dirdat;
    private Position early;

    /** Files 6 to 8, each long enough that a reader of its first row stops well before its end. */
    @BeforeEach
    void writeTrail() throws IOException {
        dirdat = Files.createDirectories(folder.resolve("ogg/dirdat"));
        try (TrailWriter writer = new TrailWriter(dirdat.resolve("ea"), 6, ByteOrders.BIG)) {
            Table table = writer.table("S.T", Cli.ID, Cli.text("NOTE"));
            for (int row = 0; row < 600; row++) {
                if (row > 0 && row % 200 == 0) {
                    writer.nextFile();
                }
                writer.begin(String.valueOf(1000 + row), "x" + row, Instant.EPOCH);
                Position position = writer.commit(Edit.insert(table, "ID=" + row + "|NOTE=" + "n".repeat(3000)))
                        .get(0);
                early = row == 200 ? position : early;
            }
        }
    }

    private Path file(String end) {
        return dirdat.resolve("ea00000000" + end);
    }

    private byte[] take(String end) throws IOException {
        byte[] bytes = Files.readAllBytes(file(end));
        Files.delete(file(end));
        return bytes;
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    private void assertWhole(Object... sources) {
        List<Object> args = new ArrayList<>(List.of("scan", "--count"));
        args.addAll(List.of(sources));
        assertThat(Cli.run(args.toArray())).isEqualTo(new Cli(0, "600\n", ""));
    }

    private static void assertRefused(Cli result, Object... named) {
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err())
                .contains(Arrays.stream(named).map(String::valueOf).toList());
    }

    @Test
    void aCompressedCopyIsHarmlessOnlyWithTheSameBytes() throws IOException {
        byte[] bytes = Files.readAllBytes(file("7"));
        Files.write(file("7.gz"), gzip(bytes));
        Files.write(dirdat.resolve("ea000007"), bytes);
        assertWhole(dirdat);
        Files.delete(dirdat.resolve("ea000007"));
        for (byte[] other : List.of(Arrays.copyOf(bytes, bytes.length - 1), Arrays.copyOf(bytes, bytes.length + 1))) {
            Files.write(file("7.gz"), gzip(other));
            assertRefused(Cli.run("scan", dirdat, "--count"), file("7") + " and " + file("7.gz"));
            assertRefused(Cli.run("show", dirdat, "--at", early), file("7") + " and " + file("7.gz"));
        }
        assertThat(Cli.run("show", dirdat, "--at", "8:" + early.rba()).status()).isZero();
    }

    @Test
    void twoHeadersMayNotClaimOneNumber() throws IOException {
        Files.copy(file("7"), file("9"));
        for (String command : List.of("info", "verify", "stats")) {
            assertRefused(Cli.run(command, dirdat), "claim sequence number 7", file("7"), file("9"));
        }
        assertRefused(Cli.run("scan", dirdat, "--count"), file("7"), file("9"));
        assertRefused(Cli.run("show", dirdat, "--at", "9:" + early.rba()), file("7"), file("9"));
        Files.delete(file("7"));
        assertThat(Cli.run("show", dirdat, "--at", "9:" + early.rba()).status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"6,.bak", "7,.old", "8,.gpg", "8,.gz.gpg", "7,~", "6,_copy.gz"})
    void aNumberMayNotExistOnlyUnderAnUnknownSuffix(String number, String suffix) throws IOException {
        Files.copy(file(number), file(number + suffix));
        assertWhole(dirdat);
        Files.delete(file(number));
        assertRefused(Cli.run("scan", dirdat, "--count"), file(number + suffix));
        assertRefused(Cli.run("scan", dirdat.resolve("ea"), "--count"), file(number + suffix));
    }

    @Test
    void aFileUnderAnUnknownSuffixIsReadWhenItIsNamed() throws IOException {
        Files.move(file("8"), file("8.bak"));
        assertWhole(dirdat.resolve("ea"), file("8.bak"));
        assertThat(Cli.run("scan", file("6"), "--output", Files.createFile(folder.resolve("out")), "--force")
                        .status())
                .isZero();
    }

    @Test
    void aTrailThatIsAllUnderAnUnknownSuffixIsNamed() throws IOException {
        for (String number : List.of("6", "7", "8")) {
            Files.write(file(number + ".gpg"), gzip(take(number)));
        }
        assertRefused(Cli.run("info", dirdat), file("6.gpg"), file("8.gpg"));
        assertRefused(Cli.run("info", dirdat.resolve("ea")), file("6.gpg"), file("8.gpg"));
    }

    @Test
    void gzipMayEndInZerosAndInNothingElse() throws IOException {
        byte[] packed = gzip(take("8"));
        byte[] padded = Arrays.copyOf(packed, packed.length + 70_000);
        Files.write(file("8.gz"), padded);
        assertWhole(dirdat);
        padded[padded.length - 1] = 1;
        Files.write(file("8.gz"), padded);
        assertThat(Cli.run("scan", dirdat, "--count").status()).isEqualTo(2);
    }

    @Test
    void lz4AndCompressAreRead() throws IOException {
        try (OutputStream out = Files.newOutputStream(file("6.lz4"))) {
            // A frame with no checksums, and one block that is stored as it is.
            byte[] bytes = take("6");
            out.write(HexFormat.of().parseHex("04224d18607073"));
            out.write(new byte[] {(byte) bytes.length, (byte) (bytes.length >> 8), (byte) (bytes.length >> 16), -128});
            out.write(bytes);
            out.write(new byte[4]);
        }
        // Nine-bit codes that each stand for one byte.
        byte[] bytes = take("7");
        BitSet codes = new BitSet();
        for (int bit = 0; bit < bytes.length * 8; bit++) {
            codes.set(bit / 8 * 9 + bit % 8, (bytes[bit / 8] >> bit % 8 & 1) != 0);
        }
        Files.write(file("7.Z"), HexFormat.of().parseHex("1f9d89"));
        Files.write(
                file("7.Z"), Arrays.copyOf(codes.toByteArray(), (bytes.length * 9 + 7) / 8), StandardOpenOption.APPEND);
        assertWhole(dirdat);
    }

    @Test
    void aFailedChecksumCountsThoughReadingStopsBeforeIt() throws IOException {
        byte[] packed = gzip(take("7"));
        Files.write(file("7.gz"), packed);
        assertThat(Cli.run("show", dirdat, "--at", early).status()).isZero();
        packed[packed.length - 8]++;
        Files.write(file("7.gz"), packed);
        assertRefused(Cli.run("show", dirdat, "--at", early), file("7.gz"), "CRC32");
        assertThat(Cli.run("show", dirdat, "--at", "8:" + early.rba()).status()).isZero();
        Path exceptions = Files.writeString(
                folder.resolve("exceptions.csv"), "TRAIL_SEQNO,TRAIL_RBA,TABLE_NAME\n7," + early.rba() + ",S.T\n");
        for (Cli result : List.of(
                Cli.run("scan", dirdat, "--from 7 --to", early), Cli.run("explain", exceptions, "--trail", dirdat))) {
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains(file("7.gz").toString(), "CRC32");
        }
    }

    @Test
    void showPrintsNothingFromAZipMemberThatWasAltered() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(packed)) {
            out.setLevel(Deflater.NO_COMPRESSION);
            out.putNextEntry(new ZipEntry("ea000000007"));
            out.write(take("7"));
        }
        Path zip = Files.write(folder.resolve("a.zip"), packed.toByteArray());
        assertThat(Cli.run("show", zip, "--at", early).status()).isZero();
        Files.writeString(zip, packed.toString(ISO_8859_1).replaceFirst("nnnn", "oops"), ISO_8859_1);
        assertRefused(Cli.run("show", zip, "--at", early), "a.zip!/ea000000007");
    }

    @Test
    void aFolderWithTrailsInSubfoldersNamesThem() throws IOException {
        Files.copy(file("6"), Files.createDirectory(folder.resolve("pump")).resolve("rt000001"));
        assertRefused(Cli.run("info", folder), dirdat.resolve("ea"), folder.resolve("pump/rt"));
    }
}
