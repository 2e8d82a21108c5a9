package io.ggtrail.cli.logdump;

import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.TrailException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Every command of the shell, with its other names and its help. */
enum Verb {
    OPEN("FROM LOGTRAIL", "file", "Open a trail file, plain or compressed."),
    NEXTTRAIL("NT", "", "Open the file with the next sequence number."),
    NEXT("N RECORD REC", "[n]", "Show the next n records that pass the filter."),
    SKIP("", "[n] [FILTER]", "Pass n records; with FILTER, count only those that pass it."),
    POSITION(
            "POS",
            "[RBA] rba | seqno:rba | FIRST | LAST | EOF | REVERSE | FORWARD",
            "Set where, or in which direction, reading goes on."),
    BEGIN("", "time", "Go to the first record committed at or after that time."),
    GHDR("", "ON | OFF", "Print each record's header block."),
    DETAIL("DET", "ON | OFF | DATA | ROW", "List the columns; DATA adds their bytes, ROW the decoded and rebuilt row."),
    RECLEN("", "n", "How many bytes of each record to dump."),
    HEADERTOKEN("", "ON | OFF | DETAIL", "List the tokens that frame each record."),
    GGSTOKEN("GGSTOKENS", "ON | OFF | DETAIL", "Print the ROWID, CSN and XID tokens."),
    USERTOKEN("USERTOKENS", "ON | OFF | DETAIL", "Print user tokens."),
    FILEHEADER("", "ON | OFF | DETAIL", "List the file header's tokens; DETAIL adds their values."),
    COUNT(
            "",
            "[DETAIL] [, START t] [, END t] [, INTERVAL minutes] [, LOG files] [, FILE tables]",
            "Sum up the records from here on that pass the filter."),
    TRANSHIST("", "n", "Have COUNT list the n largest transactions."),
    TRANSRECLIMIT("", "n", "List a transaction that has this many records."),
    TRANSBYTELIMIT("", "n", "List a transaction that has this many bytes."),
    SCANFORHEADER("SFH", "[PREV]", "From any byte, show the next or the previous good record."),
    SCANFORENDTRANS("SFET", "", "Show the first record after this transaction."),
    SCANFORNEXTTRANS("SFNT", "", "The same as SCANFORENDTRANS."),
    SCANFORTYPE("SFT", "type [, table]", "Show the next record of that type; SHOW RECTYPE lists them."),
    SCANFORTIME("SFTS", "time [, table]", "Show the next record committed at or after that time."),
    SCANFORRBA("SFR", "n", "Show the next record with that AuditRBA."),
    SCANFORMETADATA("SFMD", "[DDR | TDR] [index | NEXT]", "Show the next database or table definition."),
    FILTER(
            "",
            "[INCLUDE | EXCLUDE] item | ON | OFF | CLEAR [n] | MATCH ANY | MATCH ALL | SHOW",
            "Choose records. Items: FILENAME, ANSINAME, RECTYPE, IOTYPE, STRING, HEX, INT16, INT32, INT64, STARTTIME, ENDTIME, RBA, AUDITRBA, RECLEN, TRANSIND, CSN, GGSTOKEN, USERTOKEN, KEY."),
    SAVE(
            "",
            "file [!] [n RECORDS | n BYTES] [TRANSIND FIRST | MIDDLE | END | ONLY]",
            "Copy the filtered records from here on into a file that stands alone; ! replaces one."),
    DEFS("", "file", "Load a DEFGEN file, for trails that hold no definitions."),
    ROLLOVER("", "ON | OFF", "Have NEXT, COUNT, SAVE and the scans go on into the following files."),
    OBEY("O SOURCE", "file", "Run the commands in a file."),
    LOG("OUT", "[TO] file | STOP", "Append the session to a file."),
    WRITELOG("", "text", "Add a line to that file."),
    TIMEOFFSET("", "LOCAL | GMT | GMT+hh[:mm]", "The zone of times shown and typed."),
    COMPUTETIMESTAMP("CTS", "time", "Turn a GMT time into a Julian timestamp."),
    INTERPRETTIMESTAMP("ITS", "n", "Turn a Julian timestamp into a GMT time."),
    DUMP("", "[bytes]", "Dump the bytes at the position, whatever they are."),
    NOTIFY("", "n", "Say where a long command is after every n records."),
    ENV("", "", "Print every setting."),
    SHOW("", "OPEN | TIME | ENV | RECTYPE | FILTER", "Print that state."),
    TIME("", "", "Print the time."),
    HISTORY("", "", "List the commands so far."),
    FILES("FI DIR", "[pattern]", "List files."),
    CD("", "folder", "Take file names from that folder."),
    HELP("?", "[command]", "List the commands, or describe one."),
    EXIT("QUIT Q", "", "Leave.");

    /** Decryption, running programs, and what exists only on NonStop. */
    static final Set<String> UNSUPPORTED = Set.of(
            "DECRYPT",
            "ENCRYPT",
            "X",
            "VOLUME",
            "V",
            "CALCTLFKEY",
            "CALCTLFPARTITION",
            "TMFBEFOREIMAGE",
            "SHOWTMFBEFOREIMAGE",
            "FC",
            "DEBUG",
            "FILEINFO",
            "SCANSCROLLING",
            "INTERPRETINTERVAL");

    private final String aliases;
    private final String arguments;
    private final String help;

    Verb(String aliases, String arguments, String help) {
        this.aliases = aliases;
        this.arguments = arguments;
        this.help = help;
    }

    private static @Nullable Verb named(String name) {
        for (Verb verb : values()) {
            if (verb.name().equals(name) || List.of(verb.aliases.split(" ", -1)).contains(name)) {
                return verb;
            }
        }
        return null;
    }

    /** Whether the text starts with a command. Two letters by themselves are a trail's prefix. */
    static boolean starts(String text) {
        return text.length() > 2 && named(text.split("[\\s;]", 2)[0].toUpperCase(Locale.ROOT)) != null;
    }

    static Verb of(String word) {
        String name = word.toUpperCase(Locale.ROOT);
        Verb verb = named(name);
        if (verb != null) {
            return verb;
        }
        throw new TrailException(
                UNSUPPORTED.contains(name)
                        ? name + " is not supported"
                        : "Unknown command '" + word + "'" + Suggestions.nearest(name, names()));
    }

    static List<String> names() {
        return Arrays.stream(values()).map(Verb::name).toList();
    }

    boolean takesFile() {
        return arguments.contains("file") || this == CD || this == FILES;
    }

    /** The keywords that may follow it, for completion. */
    List<String> keywords() {
        return Pattern.compile("\\b[A-Z][A-Z\\d]+\\b")
                .matcher(arguments + (this == FILTER ? help : ""))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    String help() {
        return (name() + (aliases.isEmpty() ? "" : " (" + aliases.replace(" ", ", ") + ")") + " " + arguments).strip()
                + "\n    " + help + "\n";
    }
}
