package io.ggtrail.format.file;

import io.ggtrail.format.TrailException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** The compressors that a file's name can announce. */
enum Compression {
    GZIP(CompressorStreamFactory.GZIP, ".gz", ".tgz"),
    BZIP2(CompressorStreamFactory.BZIP2, ".bz2", ".tbz2"),
    XZ(CompressorStreamFactory.XZ, ".xz", ".txz"),
    ZSTD(CompressorStreamFactory.ZSTANDARD, ".zst", ".tzst"),
    LZ4(CompressorStreamFactory.LZ4_FRAMED, ".lz4", ".tlz4"),
    COMPRESS(CompressorStreamFactory.Z, ".z", ".taz");

    /** Enough for {@code xz -9}, whose dictionary lives on the heap. */
    static final int MEMORY_LIMIT_KB = 72 << 10;

    private final String library;
    private final String suffix;
    private final String tarSuffix;

    Compression(String library, String suffix, String tarSuffix) {
        this.library = library;
        this.suffix = suffix;
        this.tarSuffix = tarSuffix;
    }

    static @Nullable Compression of(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        for (Compression compression : values()) {
            if (lower.endsWith(compression.suffix) || lower.endsWith(compression.tarSuffix)) {
                return compression;
            }
        }
        return null;
    }

    /** The name that the file would have uncompressed. */
    static String plainName(String name) {
        Compression compression = of(name);
        if (compression == null) {
            return name;
        }
        String stem = name.substring(0, name.lastIndexOf('.'));
        return name.toLowerCase(Locale.ROOT).endsWith(compression.tarSuffix) ? stem + ".tar" : stem;
    }

    InputStream decompress(InputStream compressed) throws IOException {
        InputStream in = new BufferedInputStream(compressed, 64 << 10);
        try {
            // Not the JDK's gzip, which takes a later member with a damaged header for the end of the file.
            return this == GZIP
                    ? GzipCompressorInputStream.builder()
                            .setInputStream(in)
                            .setDecompressConcatenated(true)
                            .setOnMemberEnd(member -> skipPadding(in))
                            .get()
                    : new CompressorStreamFactory(true, MEMORY_LIMIT_KB).createCompressorInputStream(library, in);
        } catch (IOException failure) {
            compressed.close();
            throw failure.getCause() instanceof IOException cause ? cause : failure;
        } catch (LinkageError unloadable) {
            compressed.close();
            throw new TrailException(
                    TrailException.Kind.INPUT_OUTPUT,
                    null,
                    "reading zstd needs a native library, which could not be unpacked and loaded in the temporary folder "
                            + System.getProperty("java.io.tmpdir") + "; that folder may be full, or mounted noexec");
        }
    }

    /** Tapes and block copies fill a file's last block with zeros. */
    private static void skipPadding(InputStream in) throws IOException {
        do {
            in.mark(1);
        } while (in.read() == 0);
        in.reset();
    }
}
