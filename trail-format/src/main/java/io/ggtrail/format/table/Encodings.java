package io.ggtrail.format.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The character sets of a database, by GoldenGate's ids.
 *
 * @param ordinary the set of CHAR and VARCHAR columns
 * @param national the set of double-byte columns
 */
public record Encodings(int ordinary, int national) {
    public static final int UNKNOWN = 0x2000_0000;
    public static final Encodings NONE = new Encodings(UNKNOWN, UNKNOWN);

    static final int OF_DATABASE = -1;
    static final int UTF8 = 0;
    static final int UTF16 = 1;
    static final int UTF16_BIG = 2;
    private static final int UTF32 = 4;
    private static final int OF_OPERATING_SYSTEM = 0x4000_0000;

    /** These sets, with any that they leave open taken from {@code fallback}. */
    public Encodings or(Encodings fallback) {
        return new Encodings(
                namesASet(ordinary) ? ordinary : fallback.ordinary, namesASet(national) ? national : fallback.national);
    }

    static boolean namesASet(int id) {
        return id != OF_DATABASE && id != UNKNOWN && id != OF_OPERATING_SYSTEM;
    }

    /** The charset for a name of the JDK's, of a definitions file's or of Oracle's, such as {@code WE8MSWIN1252}. */
    public static Charset charset(String name) {
        int id = idOf(name);
        try {
            return Charset.forName(id == UNKNOWN ? name : requireNonNull(javaName(id)));
        } catch (IllegalArgumentException unsupported) {
            throw new TrailException(
                    "unknown character set '" + name + "'; give a name such as UTF-8, windows-1252 or WE8ISO8859P1");
        }
    }

    /** The id of a named set, or {@link #UNKNOWN}. */
    static int idOf(String name) {
        return Names.IDS.getOrDefault(name.toUpperCase(Locale.ROOT), UNKNOWN);
    }

    public static String describe(int id) {
        return switch (id) {
            case OF_DATABASE -> "the database's";
            case UNKNOWN -> "unknown";
            case OF_OPERATING_SYSTEM -> "the operating system's";
            default -> requireNonNullElse(javaName(id), "set " + id);
        };
    }

    /** UTF-16 and UTF-32 with no stated order are read in the trail's. */
    static Encoding encoding(int id, boolean little, boolean doubleByte) {
        if (id == UTF8) {
            return Encoding.UTF8;
        }
        String name = javaName(id);
        if (name == null || !Charset.isSupported(name)) {
            return Encoding.unknown(
                    namesASet(id) ? describe(id) + ", which Java lacks" : "an unknown character set", doubleByte);
        }
        String ordered = id == UTF16 || id == UTF32 ? name + (little ? "LE" : "BE") : name;
        return Names.ENCODINGS.computeIfAbsent(ordered, known -> Encoding.of(Charset.forName(known)));
    }

    private static @Nullable String javaName(int id) {
        return Names.JAVA.get(id);
    }

    /** Loaded only by trails that are not in UTF-8. */
    private static final class Names {
        /** Each entry is the id, the JDK's name, then GoldenGate's or Oracle's names for it. */
        private static final String TABLE = """
                0 UTF-8 AL32UTF8, 1 UTF-16, 2 UTF-16BE AL16UTF16, 3 UTF-16LE, 4 UTF-32, 5 UTF-32BE, 6 UTF-32LE, 8 CESU-8,
                1000 US-ASCII ASCII, 1010 x-windows-874 windows-874, 1011 IBM437 cp437, 1015 IBM850 cp850,
                1028 IBM866 cp866, 1047 IBM037, 5000 windows-31j cp932 windows-932, 5001 x-mswin-936 cp936 windows-936,
                5003 x-windows-949 cp949 windows-949, 5004 x-windows-950 cp950 windows-950, 5005 EUC-JP,
                5007 GB2312 EUC-CN, 5008 EUC-KR, 5009 x-EUC-TW EUC-TW, 5024 Shift_JIS Shift-JIS,
                5025 GB18030 ZHS32GB18030, 5027 GBK, 5030 Big5, 10015 windows-1256 AR8MSWIN1256,
                10033 windows-1257 BLT8MSWIN1257, 10048 ISO-8859-5 CL8ISO8859P5, 10050 KOI8-R CL8KOI8R,
                10054 windows-1251 CL8MSWIN1251, 10071 ISO-8859-2 EE8ISO8859P2, 10076 windows-1250 EE8MSWIN1250,
                10086 ISO-8859-7 EL8ISO8859P7, 10089 windows-1253 EL8MSWIN1253, 10114 ISO-8859-8 IW8ISO8859P8,
                10117 windows-1255 IW8MSWIN1255, 10121 EUC-JP JA16EUCTILDE, 10122 EUC-JP JA16EUC,
                10125 windows-31j JA16SJISTILDE, 10126 windows-31j JA16SJIS, 10130 EUC-KR KO16KSC5601,
                10132 x-windows-949 KO16MSWIN949, 10160 x-windows-874 TH8TISASCII, 10170 windows-1254 TR8MSWIN1254,
                10172 US-ASCII US7ASCII, 10176 windows-1258 VN8MSWIN1258, 10202 ISO-8859-15 WE8ISO8859P15,
                10203 ISO-8859-1 WE8ISO8859P1, 10204 ISO-8859-9 WE8ISO8859P9, 10208 windows-1252 WE8MSWIN1252,
                10216 GB2312 ZHS16CGB231280, 10218 GBK ZHS16GBK, 10220 Big5 ZHT16BIG5, 10225 Big5-HKSCS ZHT16HKSCS,
                10226 x-windows-950 ZHT16MSWIN950, 10227 x-EUC-TW ZHT32EUC""";

        static final Map<Integer, String> JAVA = new HashMap<>();
        static final Map<String, Integer> IDS = new HashMap<>();
        static final Map<String, Encoding> ENCODINGS = new ConcurrentHashMap<>();

        static {
            for (int page = 0; page <= 8; page++) {
                add(1001 + page, List.of("windows-125" + page));
            }
            for (int part = 1; part <= 16; part++) {
                if (part != 12) {
                    add(part < 12 ? 1031 + part : 1030 + part, List.of("ISO-8859-" + part));
                }
            }
            for (String entry : TABLE.split(",", -1)) {
                List<String> words = List.of(entry.strip().split(" ", -1));
                add(Integer.parseInt(words.get(0)), words.subList(1, words.size()));
            }
        }

        private static void add(int id, List<String> names) {
            JAVA.put(id, names.get(0));
            for (String name : names) {
                IDS.putIfAbsent(name.toUpperCase(Locale.ROOT), id);
            }
        }
    }
}
