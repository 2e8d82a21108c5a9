package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.internal.Bytes;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A character set as a trail uses it: strict, so that bytes which are not text never become text. Immutable. */
public final class Encoding {
    public static final Encoding UTF8 = of(UTF_8);

    private static final char REPLACEMENT = '\uFFFD';

    private final String name;
    private final @Nullable Charset charset;
    private final boolean extendsAscii;

    private Encoding(String name, @Nullable Charset charset, boolean extendsAscii) {
        this.name = name;
        this.charset = charset;
        this.extendsAscii = extendsAscii;
    }

    public static Encoding of(Charset charset) {
        String sample = "Az09 ~\\";
        return new Encoding(charset.name(), charset, new String(sample.getBytes(US_ASCII), charset).equals(sample));
    }

    /** A set of which only ASCII can be trusted, and not even that if it may have two bytes a character. */
    static Encoding unknown(String description, boolean doubleByte) {
        return new Encoding(description, null, !doubleByte);
    }

    public String name() {
        return name;
    }

    /** The JDK's charset, or null for a set that is unknown or that the JDK lacks. */
    public @Nullable Charset charset() {
        return charset;
    }

    /** Whether bytes below 128, on their own, are the ASCII characters. */
    public boolean extendsAscii() {
        return extendsAscii;
    }

    /** The text, or null if the bytes are not valid in this set. */
    public @Nullable String decode(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= 0) {
            at++;
        }
        if (at == to && extendsAscii) {
            return new String(bytes, from, to - from, ISO_8859_1);
        }
        if (charset == null) {
            return null;
        }
        String text = new String(bytes, from, to - from, charset);
        return text.indexOf(REPLACEMENT) < 0 || isValid(charset, ByteBuffer.wrap(bytes, from, to - from)) ? text : null;
    }

    /** Tells a replacement character that the data holds from one that stands for bad bytes. */
    private static boolean isValid(Charset charset, ByteBuffer bytes) {
        try {
            charset.newDecoder().decode(bytes);
            return true;
        } catch (CharacterCodingException invalid) {
            return false;
        }
    }

    /** A name, in UTF-8 or else in this set; failing both, bytes beyond ASCII are spelled {@code \xNN}. */
    public String decodeName(byte[] bytes, int from, int to) {
        String text = UTF8.decode(bytes, from, to);
        if (text == null && extendsAscii) {
            text = decode(bytes, from, to);
        }
        if (text != null) {
            return text;
        }
        StringBuilder escaped = new StringBuilder();
        for (int at = from; at < to; at++) {
            escaped.append(bytes[at] >= 0 ? String.valueOf((char) bytes[at]) : "\\x" + Bytes.hex(bytes, at, at + 1));
        }
        return escaped.toString();
    }

    String whyUndecodable() {
        return (charset == null ? "text beyond ASCII in " : "not valid ") + name;
    }
}
