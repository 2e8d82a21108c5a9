package io.ggtrail.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.table.Encodings;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the files that people bring: text, or an .xlsx workbook. A path of {@code -} is standard input. */
public final class InputFiles {
    public static final String ENCODING_HELP = "such as windows-1252; UTF-8 by default. A byte order mark wins.";

    static final int MAX_BYTES = 256 << 20;

    private static final int ZIP_SIGNATURE = 0x504B0304;
    private static final int OLE_SIGNATURE = 0xD0CF11E0;

    private final InputStream standardInput;
    private final Charset charset;
    private final Consumer<String> notes;

    /** {@code encoding} is the user's {@code --encoding}, if there is one. */
    public InputFiles(InputStream standardInput, @Nullable String encoding, Consumer<String> notes) {
        this.standardInput = standardInput;
        this.charset = encoding == null ? UTF_8 : Encodings.charset(encoding);
        this.notes = notes;
    }

    /** A text file, or each sheet of a workbook that shows something. Never empty. */
    public List<TextFile> read(Path path) {
        if (path.toFile().length() > MAX_BYTES) {
            throw tooLarge(nameOf(path));
        }
        try {
            return read(nameOf(path), open(path));
        } catch (IOException failure) {
            throw new TrailException("cannot read " + nameOf(path), failure);
        }
    }

    static String nameOf(Path path) {
        return path.toString().equals("-") ? "standard input" : path.toString();
    }

    BufferedInputStream open(Path path) throws IOException {
        return new BufferedInputStream(path.toString().equals("-") ? standardInput : Files.newInputStream(path));
    }

    static boolean isWorkbook(BufferedInputStream in) throws IOException {
        in.mark(Integer.BYTES);
        int signature = signature(in.readNBytes(Integer.BYTES));
        in.reset();
        return signature == ZIP_SIGNATURE || signature == OLE_SIGNATURE;
    }

    private static int signature(byte[] bytes) {
        return bytes.length < Integer.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
    }

    List<TextFile> read(String name, InputStream in) throws IOException {
        try (in) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw tooLarge(name);
            }
            if (FileHeader.parse(bytes, 0, bytes.length) != null) {
                throw new TrailException(name + " is a trail file, and text was expected; are the arguments swapped?");
            }
            int signature = signature(bytes);
            if (signature == OLE_SIGNATURE) {
                throw new TrailException(
                        name + " is an .xls workbook, or one with a password; save it as a plain .xlsx or as CSV");
            }
            return signature == ZIP_SIGNATURE
                    ? Workbook.sheets(name, bytes, notes)
                    : List.of(textFile(name, IOUtils.toString(decode(new ByteArrayInputStream(bytes)))));
        }
    }

    public void note(String note) {
        notes.accept(note);
    }

    Reader decode(InputStream bytes) throws IOException {
        BOMInputStream unmarked = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new InputStreamReader(
                unmarked,
                (unmarked.hasBOM() ? Charset.forName(unmarked.getBOMCharsetName()) : charset)
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(Undecodable.MARK)));
    }

    static TextFile textFile(String name, String text) {
        if (text.lastIndexOf('\0', 8) >= 0) {
            throw new TrailException(name + ", line 1: this is not text; if it is UTF-16, give --encoding UTF-16LE");
        }
        if (name.endsWith(".xls") && text.stripLeading().startsWith("<")) {
            throw new TrailException(name + " is HTML or XML under the name .xls; save it as .xlsx or as CSV");
        }
        // Files that were joined keep their marks.
        return new TextFile(name, text.replace("\n\uFEFF", "\n"), null);
    }

    static TrailException tooLarge(String name) {
        return new TrailException(name + " holds more than 256 MB, the limit for a text file or an unpacked workbook");
    }
}
