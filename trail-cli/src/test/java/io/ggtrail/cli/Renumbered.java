package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;

/** Makes a later file of a trail from a sample, since two headers may not claim one sequence number. */
final class Renumbered {
    /** The id, info and length of a big-endian header's sequence number. */
    private static final String TOKEN = "8\0\0\4";

    private Renumbered() {}

    static byte[] copy(byte[] file, int seqno) {
        int at = new String(file, ISO_8859_1).indexOf(TOKEN) + TOKEN.length();
        return ByteBuffer.wrap(file.clone()).putInt(at, seqno).array();
    }
}
