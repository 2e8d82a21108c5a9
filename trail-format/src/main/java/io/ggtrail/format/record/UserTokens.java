package io.ggtrail.format.record;

import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.table.Encoding;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The tokens that a site adds to records: names and values in turn, each ended by a NUL. */
final class UserTokens {
    private UserTokens() {}

    static Map<String, String> parse(byte[] bytes, int from, int to, Encoding encoding) {
        Map<String, String> tokens = new LinkedHashMap<>();
        String[] words = encoding.decodeName(bytes, from, to).split("\0", -1);
        for (int word = 0; word + 2 < words.length; word += 2) {
            tokens.put(words[word], words[word + 1]);
        }
        boolean pairs = words.length == 2 * tokens.size() + 1 && words[words.length - 1].isEmpty();
        return pairs ? Collections.unmodifiableMap(tokens) : Map.of("#hex", Bytes.hex(bytes, from, to));
    }
}
