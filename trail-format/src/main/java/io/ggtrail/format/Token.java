package io.ggtrail.format;

import io.ggtrail.format.internal.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An id, an info byte and a payload: the unit that headers, frames and metadata are built from. Immutable. */
public final class Token {
    /** The info byte of a token whose length takes four bytes. */
    public static final int LONG_FORM = 0x40;

    /** The info byte of a token whose value is not set. */
    public static final int UNSET = 0xff;

    private final int id;
    private final int info;
    private final byte[] payload;

    public Token(int id, int info, byte[] payload) {
        this.id = id;
        this.info = info;
        this.payload = payload.clone();
    }

    /** The tokens that tile the range exactly, or null if none do. */
    public static @Nullable List<Token> split(byte[] bytes, int from, int to, boolean little) {
        List<Token> tokens = new ArrayList<>();
        for (int at = from; at < to; ) {
            int end = end(bytes, at, to, little);
            if (end < 0) {
                return null;
            }
            tokens.add(new Token(
                    bytes[at] & 0xff, bytes[at + 1] & 0xff, Arrays.copyOfRange(bytes, payloadStart(bytes, at), end)));
            at = end;
        }
        return tokens;
    }

    /** Whether tokens fill the range exactly. */
    public static boolean tile(byte[] bytes, int from, int to, boolean little) {
        int at = from;
        while (at >= 0 && at < to) {
            at = end(bytes, at, to, little);
        }
        return at == to;
    }

    /** Where the token at {@code at} ends, or -1 if that is past {@code limit}. */
    public static int end(byte[] bytes, int at, int limit, boolean little) {
        if (limit - at < 4) {
            return -1;
        }
        int start = payloadStart(bytes, at);
        if (start > limit) {
            return -1;
        }
        int length = start == at + 4 ? Bytes.u16(bytes, at + 2, little) : Bytes.i32(bytes, at + 2, little);
        return length < 0 || length > limit - start ? -1 : start + length;
    }

    public static int payloadStart(byte[] bytes, int at) {
        return at + (bytes[at + 1] == LONG_FORM ? 6 : 4);
    }

    /** The first token of that id whose value is set. */
    public static @Nullable Token find(List<Token> tokens, int id) {
        for (Token token : tokens) {
            if (token.id == id && token.info != UNSET) {
                return token;
            }
        }
        return null;
    }

    public int id() {
        return id;
    }

    public int info() {
        return info;
    }

    public int length() {
        return payload.length;
    }

    /** The size with the id, the info byte and the length. */
    public int size() {
        return payload.length + (info == LONG_FORM ? 6 : 4);
    }

    public byte[] payload() {
        return payload.clone();
    }

    /** The tokens nested in this one, or null if its payload is not tokens. */
    public @Nullable List<Token> children(boolean little) {
        return split(payload, 0, payload.length, little);
    }
}
