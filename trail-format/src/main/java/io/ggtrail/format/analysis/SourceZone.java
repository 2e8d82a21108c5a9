package io.ggtrail.format.analysis;

import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.HeaderField;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.Database;
import io.ggtrail.format.record.RecordCursor;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The source database's time zone, in which a trail gives the values of LOCAL TIME ZONE columns. */
public final class SourceZone {
    private SourceZone() {}

    /** From the file's database record, or else its header. Null if neither names a zone that Java knows. */
    public static @Nullable ZoneId of(Trail trail, TrailFile file) {
        try (RecordCursor records =
                new RecordCursor(trail, Bookmark.startOf(trail, file), problem -> {}).withinFile()) {
            FileHeader header = records.fileHeader();
            Database database = null;
            for (boolean more = true;
                    more && database == null && records.next();
                    more = !records.record().type().isChange()) {
                database = records.record().database();
            }
            Stream<String> inHeader = header == null
                    ? Stream.empty()
                    : header.fields().stream()
                            .filter(field -> field.name().equals("time_zone"))
                            .map(HeaderField::value);
            return Stream.concat(Stream.ofNullable(database).map(Database::timeZone), inHeader)
                    .filter(name -> name != null && !name.isBlank())
                    .findFirst()
                    .map(name -> ZoneId.of(name.strip()))
                    .orElse(null);
        } catch (DateTimeException unknown) {
            return null;
        }
    }
}
