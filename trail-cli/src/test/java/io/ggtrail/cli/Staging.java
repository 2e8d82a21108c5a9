package io.ggtrail.cli;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A trail that a test writes transaction by transaction, with the failures that a Replicat would log for it. */
final class Staging {
    final TrailWriter writer;
    final Path folder;
    Instant time = Instant.parse("2026-05-04T10:07:30Z");
    int csn = 100;

    private final StringBuilder exceptions = new StringBuilder("TGT_TABLE,ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\n");

    Staging(Path folder) {
        this.folder = folder;
        folder.toFile().mkdirs();
        this.writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG);
    }

    /** Returns the position of the first change. */
    Position commit(Edit... edits) {
        return writer.begin(Integer.toString(++csn), "x" + csn, time)
                .commit(edits)
                .get(0);
    }

    /** The first change fails. */
    Position fail(int error, Edit... edits) {
        Position position = commit(edits);
        exceptions.append(edits[0].table().name().replaceFirst("^PDB\\d\\.", "") + "," + error + "," + position.seqno()
                + "," + position.rba() + "\n");
        return position;
    }

    Cli run(String command, Object... options) {
        writer.close();
        Stream<Object> start = command.equals("explain")
                ? Stream.of(command, "--trail", folder.resolve("aa"))
                : Stream.of(command, folder.resolve("aa"));
        return Cli.typing(
                exceptions.toString(), Stream.concat(start, Stream.of(options)).toArray());
    }

    List<String> findings() {
        return run("explain", "--format json").each("/finding");
    }

    String repairSql(Position checkpoint) throws IOException {
        Path file = folder.resolve("fix.sql");
        run("explain", "--applied-through " + checkpoint, "--repair-sql", file);
        return Files.readString(file);
    }
}
