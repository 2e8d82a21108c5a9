package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.write.Encoder;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

/** Equal values of a column share a fingerprint, however they are typed or stored. */
class ValuePropertiesTest {
    private static void assertOneFingerprint(int type, int subType, int scale, String stored, String... typed) {
        Column column = new Column(
                0,
                ColumnDefinition.of("C", type, subType, 8, scale),
                new Encodings(0, 1),
                null,
                Tables.Remedies.NONE,
                false);
        byte[] bytes = new Encoder(ByteOrders.BIG).image(new Table("T", List.of(column), null), Map.of("C", stored));
        Image image = new Image.Pointer().aim(bytes, 0, bytes.length, false);
        long read = image.fingerprint(column, image.find(column));
        for (String spelling : typed) {
            assertThat(column.isEqual(stored, spelling))
                    .as("%s equals %s", stored, spelling)
                    .isTrue();
            long asTyped = Fingerprint.of(spelling);
            assertThat(column.kind() == Column.Kind.DATE_TIME ? Fingerprint.ofTypedDate(spelling, asTyped) : asTyped)
                    .as("%s, stored as %s", spelling, stored)
                    .isEqualTo(read);
        }
    }

    @Property(tries = 300)
    void numbers(@ForAll int unscaled, @ForAll @IntRange(max = 6) int scale) {
        BigDecimal number = BigDecimal.valueOf(unscaled, scale);
        String plain = number.toPlainString();
        String[] spellings = {
            plain,
            " " + plain + " ",
            number.setScale(scale + 2).toPlainString(),
            unscaled + "E-" + scale,
            plain.replaceFirst("\\d", "00$0")
        };
        for (String stored : spellings) {
            assertOneFingerprint(64, 2, 0, stored, spellings);
        }
        assertOneFingerprint(134, 0, scale, plain, spellings);
        assertOneFingerprint(143, 0, 0, plain, spellings);
        assertOneFingerprint(133, 0, scale, number.abs().toPlainString(), "+" + number.abs());
    }

    @Property(tries = 300)
    void times(
            @ForAll int second,
            @ForAll @IntRange(max = 999) int millis,
            @ForAll @IntRange(min = -12, max = 12) int hours) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(second, millis * 1_000_000, ZoneOffset.UTC);
        String stored = spelled(time, "uuuu-MM-dd HH:mm:ss.SSSSSS");
        assertOneFingerprint(
                192,
                0,
                0,
                stored,
                stored,
                spelled(time, "uuuu/MM/dd'T'HH:mm:ss.SSS"),
                spelled(time, "d.M.uuuu HH:mm:ss.SSS"),
                spelled(time, "dd-MMM-uuuu HH:mm:ss.SSS"));
        assertOneFingerprint(192, 0, 0, spelled(time, "uuuu-MM-dd '00:00:00'"), spelled(time, "uuuu-MM-dd"));
        assertOneFingerprint(
                192,
                0,
                0,
                stored + " +00:00",
                spelled(time.plusHours(hours), "uuuu-MM-dd'T'HH:mm:ss.SSS") + ZoneOffset.ofHours(hours));
    }

    private static String spelled(LocalDateTime time, String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
    }

    @Property(tries = 300)
    void text(@ForAll @CharRange(from = ' ', to = '\u017f') @StringLength(max = 12) String text) {
        assertOneFingerprint(64, 0, 0, text, text);
        assertOneFingerprint(66, 0, 0, text, text);
        assertOneFingerprint(0, 0, 0, text + "  ", text, text + " ");
    }

    @Property(tries = 300)
    void binary(@ForAll @Size(max = 6) byte[] bytes) {
        String hex = HexFormat.of().formatHex(bytes);
        assertOneFingerprint(64, 4, 0, hex, hex, hex.toUpperCase(Locale.ROOT));
        assertOneFingerprint(64, 8, 0, hex, hex, hex.toUpperCase(Locale.ROOT));
    }

    @Property
    void theCheckOfUtf8AgreesWithTheJdk(
            @ForAll @IntRange(min = 0x7f, max = 0x10ffff) int codePoint,
            @ForAll @IntRange(max = 3) int at,
            @ForAll byte damage) {
        byte[] bytes = Character.toString(codePoint).getBytes(UTF_8);
        bytes[at % bytes.length] = damage;
        assertThat(Utf8.isValid(bytes, 0, bytes.length))
                .isEqualTo(Encoding.UTF8.decode(bytes, 0, bytes.length) != null);
    }
}
