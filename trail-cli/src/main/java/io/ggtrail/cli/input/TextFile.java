package io.ggtrail.cli.input;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.FileHeader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * The text of a file that someone saved or typed.
 *
 * @param name what to call it in messages
 * @param text all of it
 */
public record TextFile(String name, String text) {
    private static final int MAX_BYTES = 256 << 20;

    /** Reads UTF-8, or what a byte order mark announces. A path of {@code -} is standard input. */
    public static TextFile read(Path path, InputStream standardInput) {
        boolean piped = path.toString().equals("-");
        String name = piped ? "standard input" : path.toString();
        if (path.toFile().length() > MAX_BYTES) {
            throw tooLarge(name);
        }
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(piped ? standardInput : Files.newInputStream(path))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            Charset charset = Charset.forName(requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw tooLarge(name);
            }
            if (FileHeader.parse(bytes, 0, bytes.length) != null) {
                throw new TrailException(name + " is a trail file, and text was expected; are the arguments swapped?");
            }
            return new TextFile(
                    name, charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (IOException failure) {
            throw new TrailException("cannot read " + name, failure);
        }
    }

    private static TrailException tooLarge(String name) {
        return new TrailException(name + " is larger than 256 MB, the limit for a text file");
    }

    /** A cell on a line of its own, without the quotes that a spreadsheet puts around one now and then. */
    public static String unquote(String cell) {
        String text = cell.strip();
        boolean quoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
        return quoted ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text;
    }

    public List<String> lines() {
        return text.lines().toList();
    }

    public TrailException error(long line, String reason) {
        return new TrailException(name + ", line " + line + ": " + reason);
    }
}
