package io.ggtrail.format.change;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Token;
import io.ggtrail.format.record.GgsTokens;
import java.nio.ByteBuffer;

/** The GGS tokens of a survey's frames, read in place. */
final class PlainTokens {

    private final Survey survey;
    private final ByteBuffer bytes;
    private final boolean little;

    // The last CSN that was read, and its entry.
    private int latest = -1;
    private long latestCsn;

    // The last transaction that was held against its neighbours, and the entry behind it.
    private int judged = -1;
    private long judgedCsn;
    private boolean between;
    private int next = -1;
    private boolean climbs;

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
        if (entry == judged) {
            return judgedCsn;
        }
        if (entry != latest) {
            latest = entry;
            latestCsn = number(find(survey.first(entry), GgsTokens.CSN));
        }
        return latestCsn;
    }

    /**
     * Whether the transaction that starts with this entry is whole, and its CSN between those of its two neighbours. It
     * knows the one before only from having been asked about it, so ask about each.
     */
    boolean isBetweenNeighbours(int entry) {
        if (entry != judged) {
            boolean climbed = entry == next && climbs;
            judgedCsn = csn(entry);
            judged = entry;
            next = survey.behindTransaction(entry);
            climbs = judgedCsn >= 0 && survey.continuesAt(next) && csn(next) > judgedCsn;
            between = climbed && climbs;
        }
        return between;
    }

    private long number(int token) {
        int end = token > 0 ? payloadEnd(token) : 0;
        if (end <= token + 4 || bytes.getLong(token + 4) >> 56 == '0') {
            return -1;
        }
        return Digits.value(bytes, token + 4, end - token - 4);
    }
}
