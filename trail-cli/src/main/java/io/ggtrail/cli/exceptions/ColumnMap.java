package io.ggtrail.cli.exceptions;

import io.ggtrail.cli.input.Grid;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.TrailException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which heading means which field: the user's say first, then the usual names. */
public final class ColumnMap {
    private final Map<String, Field> chosen = new HashMap<>();
    private final Map<String, Field> usual = new HashMap<>();
    private final Map<String, Optional<Field>> seen = new HashMap<>();

    /** Each choice is {@code field=COLUMN}. */
    public ColumnMap(List<String> choices) {
        Map<String, Field> byOption = new TreeMap<>();
        for (Field field : Field.values()) {
            if (field.isColumn()) {
                byOption.put(field.option(), field);
            }
            field.names.forEach(name -> usual.put(name, field));
        }
        for (String choice : choices) {
            String[] parts = choice.split("=", 2);
            Field field = byOption.getOrDefault(
                    parts[0].strip().toLowerCase(Locale.ROOT).replace('_', '-'), usual.get(Grid.fold(parts[0])));
            if (field == null || parts.length < 2) {
                throw new TrailException("--column takes FIELD=COLUMN, not '" + choice + "'; the fields are "
                        + String.join(", ", byOption.keySet()));
            }
            chosen.put(Grid.fold(parts[1]), field);
        }
        usual.values().removeAll(chosen.values());
    }

    @Nullable
    Field field(String heading) {
        return seen.computeIfAbsent(
                        heading,
                        absent -> Optional.ofNullable(
                                chosen.getOrDefault(Grid.fold(heading), usual.get(Grid.fold(heading)))))
                .orElse(null);
    }

    /** Whether rows under these headings could be found in a trail. */
    boolean locates(Collection<String> headings) {
        List<Field> fields =
                headings.stream().map(this::field).filter(Objects::nonNull).toList();
        return fields.stream().anyMatch(Field::locates)
                || ((fields.contains(Field.TABLE) || fields.contains(Field.EITHER_TABLE))
                        && (fields.contains(Field.COMMIT_TIME) || fields.contains(Field.LOGGED)));
    }

    /** Refuses a choice whose column isn't there. */
    void requireChosenAmong(Collection<String> headings) {
        List<String> folded = headings.stream().map(Grid::fold).toList();
        chosen.forEach((name, field) -> {
            if (!folded.contains(name)) {
                throw new TrailException("--column " + field.option() + "=" + name + ": the input has no such column"
                        + folded.stream()
                                .filter(Undecodable::isIn)
                                .findFirst()
                                .map(heading -> ", and the heading " + Undecodable.why(heading))
                                .orElseGet(() -> Suggestions.nearest(name, folded)));
            }
        });
    }
}
