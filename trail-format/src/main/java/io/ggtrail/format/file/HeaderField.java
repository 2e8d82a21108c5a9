package io.ggtrail.format.file;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Token;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.table.Encoding;
import io.ggtrail.format.table.Encodings;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One token of a file header, for people to read.
 *
 * @param group the name of its group
 * @param name its name, or its id in hex
 * @param token the token itself
 * @param value its value as text, or as hex if its meaning is unknown; null when it is unset
 */
public record HeaderField(
        String group, String name, Token token, @Nullable String value) {
    private static final int FIRST_ID = 0x30;
    private static final List<String> GROUPS = List.of("trail", "machine", "database", "producer", "continuity");

    /** By group, then by id: a letter for the layout (number, string, time, CSN, encoding, hex) and the name. */
    private static final List<List<String>> LAYOUTS = List.of(
            List.of(
                    "x signature",
                    "n format_level",
                    "e character_set",
                    "t creation_time",
                    "s uri",
                    "x uri_history",
                    "s file_name",
                    "n multi_part",
                    "n sequence_number",
                    "n file_size",
                    "c first_csn",
                    "c last_csn",
                    "t first_time",
                    "t last_time"),
            List.of("s os", "s node", "s release", "s version", "s hardware"),
            List.of(
                    "n vendor",
                    "s name",
                    "s instance",
                    "e character_set",
                    "n major",
                    "n minor",
                    "s version",
                    "e client_character_set",
                    "s client_version",
                    "e client_national_set",
                    "s locale",
                    "e national_set",
                    "x case_rules",
                    "s time_zone"),
            List.of("s group", "n data_source", "n major", "n minor", "n maintenance", "n fix", "n build", "s version"),
            List.of("n recovery_mode"));

    static List<HeaderField> of(List<Token> groups, boolean littleLengths, boolean littleValues) {
        List<HeaderField> fields = new ArrayList<>();
        for (Token group : groups) {
            int index = group.id() - FIRST_ID;
            boolean known = index >= 0 && index < GROUPS.size();
            String groupName = known ? GROUPS.get(index) : "x" + Integer.toHexString(group.id());
            List<String> layouts = known ? LAYOUTS.get(index) : List.of();
            for (Token token : requireNonNullElse(group.children(littleLengths), List.<Token>of())) {
                int slot = token.id() - FIRST_ID;
                String layout = slot >= 0 && slot < layouts.size()
                        ? layouts.get(slot)
                        : "x x" + Integer.toHexString(token.id());
                String value =
                        token.info() == Token.UNSET ? null : decode(layout.charAt(0), token.payload(), littleValues);
                fields.add(new HeaderField(groupName, layout.substring(2), token, value));
            }
        }
        return fields;
    }

    private static String decode(char layout, byte[] payload, boolean little) {
        OptionalLong number = number(payload, little);
        if (layout == 'n' && number.isPresent()) {
            return Long.toString(number.getAsLong());
        }
        if (layout == 'e' && number.isPresent()) {
            return Encodings.describe((int) number.getAsLong());
        }
        if (layout == 't' && payload.length == 8) {
            return TrailTime.toInstant(number.getAsLong()).toString();
        }
        if (layout == 's' && payload.length >= 2 && Bytes.u16(payload, 0, little) == payload.length - 2) {
            return Encoding.UTF8.decodeName(payload, 2, payload.length);
        }
        if (layout == 'c' && payload.length > 0 && (payload[0] & 0xff) < payload.length) {
            return Encoding.UTF8.decodeName(payload, 1, 1 + (payload[0] & 0xff));
        }
        return Bytes.hex(payload, 0, payload.length);
    }

    static OptionalLong number(byte[] payload, boolean little) {
        if (payload.length == 0 || payload.length > Long.BYTES) {
            return OptionalLong.empty();
        }
        long value = 0;
        for (int at = 0; at < payload.length; at++) {
            value = value << 8 | (payload[little ? payload.length - 1 - at : at] & 0xff);
        }
        return OptionalLong.of(value);
    }
}
