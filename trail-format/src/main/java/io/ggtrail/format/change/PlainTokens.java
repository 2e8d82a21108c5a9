package io.ggtrail.format.change;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Token;
import io.ggtrail.format.record.GgsTokens;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The GGS tokens of a survey's frames, read in place. */
final class PlainTokens {
    private static final int MOST_DIGITS = 18;

    private final Survey survey;
    private final ByteBuffer bytes;
    private final boolean little;

    /** By entry, for those that start a transaction: the CSN as a number, or -1. Null until one is asked for. */
    private long @Nullable [] csns;

    private final BitSet between = new BitSet();

    PlainTokens(Survey survey) {
        this.survey = survey;
        this.bytes = survey.bytes;
        this.little = survey.orders.tokens();
    }

    boolean tile(int frame) {
        return find(frame, -1) >= 0;
    }

    /** The offset of the frame's first token with that id; 0 if it has none, and -1 if the tokens don't plainly tile. */
    private int find(int frame, int id) {
        int area = survey.dataEnd(frame);
        int end = survey.behindToken('T', area);
        int found = 0;
        int at = Math.min(area + 4, end);
        while (at < end) {
            long token = bytes.getLong(at) >> 32;
            int info = (int) (token >> 16) & 0xff;
            if (info == Token.LONG_FORM) {
                return -1;
            }
            found = found == 0 && (token >> 24 & 0xff) == id && info != Token.UNSET ? at : found;
            at += 4 + Survey.u16(token, little);
        }
        return at == end ? found : -1;
    }

    /** As {@link String#hashCode} of the token's text, if that is ASCII; else 0. */
    int textHash(int frame, int id) {
        int token = find(frame, id);
        int hash = 0;
        for (int at = token + 4, end = token > 0 ? payloadEnd(token) : 0; at < end && bytes.get(at) != 0; at++) {
            if (bytes.get(at) < 0) {
                return 0;
            }
            hash = 31 * hash + bytes.get(at);
        }
        return hash;
    }

    private int payloadEnd(int token) {
        return token + 4 + Survey.u16(bytes.getLong(token) >> 32, little);
    }

    /** As {@link Csn#number} of the transaction that starts with this entry. */
    long csn(int entry) {
        return csns()[entry];
    }

    /** Whether the transaction that starts with this entry is whole, and its CSN between those of its two neighbours. */
    boolean isBetweenNeighbours(int entry) {
        return csn(entry) > 0 && between.get(entry);
    }

    private long[] csns() {
        if (csns == null) {
            csns = new long[survey.count()];
            int ascending = 0;
            for (int entry = 0, previous = -1; entry < csns.length; entry++) {
                ascending = survey.follows(entry) ? ascending : 0;
                if (survey.starts(entry)) {
                    csns[entry] = number(find(survey.first(entry), GgsTokens.CSN));
                    ascending = csns[entry] < 0 ? 0 : ascending > 0 && csns[entry] > csns[previous] ? ascending + 1 : 1;
                    if (ascending >= 3) {
                        between.set(previous);
                    }
                    previous = entry;
                }
            }
        }
        return csns;
    }

    private long number(int token) {
        int end = token > 0 ? payloadEnd(token) : 0;
        if (end <= token + 4 || end - token - 4 > MOST_DIGITS || bytes.get(token + 4) == '0') {
            return -1;
        }
        long number = 0;
        int outside = 0;
        for (int at = token + 4; at < end; at++) {
            int digit = bytes.get(at) - '0';
            outside |= digit | (9 - digit);
            number = 10 * number + digit;
        }
        return outside < 0 ? -1 : number;
    }
}
