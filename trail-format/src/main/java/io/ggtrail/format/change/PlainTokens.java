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

    // The last frame whose tokens were walked, and what that found.
    private int walked = -1;
    private int csnAt;
    private int xidAt;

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
        if (frame == walked && (id == GgsTokens.CSN || id == GgsTokens.XID)) {
            return id == GgsTokens.CSN ? csnAt : xidAt;
        }
        walked = -1;
        int csn = 0;
        int xid = 0;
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
            int own = info == Token.UNSET ? -2 : (int) (token >> 24) & 0xff;
            found = found == 0 && own == id ? at : found;
            csn = csn == 0 && own == GgsTokens.CSN ? at : csn;
            xid = xid == 0 && own == GgsTokens.XID ? at : xid;
            at += 4 + Survey.u16(token, little);
        }
        if (at != end) {
            return -1;
        }
        walked = frame;
        csnAt = csn;
        xidAt = xid;
        return found;
    }

    /** As {@link String#hashCode} of the token's text, if that is ASCII; else 0. */
    int textHash(int frame, int id) {
        int token = find(frame, id);
        int hash = 0;
        int seen = 0;
        for (int at = token + 4, end = token > 0 ? payloadEnd(token) : 0; at < end; at++) {
            int next = bytes.get(at);
            if (next == 0) {
                break;
            }
            seen |= next;
            hash = 31 * hash + next;
        }
        return seen < 0 ? 0 : hash;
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
