package io.ggtrail.format.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys and conditions as a program uses them. Each change is known by its transaction's CSN. */
class SelectionTest {
    private Trail trail;

    @BeforeEach
    void writeATrail(@TempDir Path folder) {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            Table table = writer.table("S.T", Fixtures.ID, Fixtures.NOTE, ColumnDefinition.of("PRICE", 134, 3, 8, 2));
            List<Edit> edits = List.of(
                    Edit.insert(table, "ID=1|NOTE=oak|PRICE=10.50"),
                    Edit.insert(table, "ID=02.0|NOTE=<null>|PRICE=9"),
                    Edit.of(RecordType.UNIFIED_KEY_UPDATE, table, "ID=1|NOTE=oak|PRICE=10.50", "ID=3"),
                    Edit.updateWithoutBefore(table, "ID=2|PRICE=11"),
                    Edit.delete(table, "ID=3|NOTE=oak|PRICE=10.50"));
            for (int index = 0; index < edits.size(); index++) {
                writer.begin(Integer.toString(index + 1), "x", Instant.EPOCH).commit(edits.get(index));
            }
        }
        trail = Trail.open(folder);
    }

    /** The CSNs that match, and behind a question mark how many changes could not be judged. */
    private String scan(Selection selection) {
        StringBuilder found = new StringBuilder();
        long unjudged = new TrailScan(trail, TrailListener.STRICT::problem)
                .forEach(selection, change -> found.append(change.csn()));
        return found + "?" + unjudged;
    }

    @ParameterizedTest
    @CsvSource({
        "ID=1,13?0",
        "ID=2,24?0",
        "+3.00,35?0",
        "id=3|note=oak,35?1",
        "NOTE=<null>,2?1",
        "PRICE=9.0,2?0",
        "ID=4,?0"
    })
    void aKeyMatchesByValueOldOrNew(String key, String expected) {
        assertThat(scan(new Selection().keys(new Keys(List.of(Key.parse(key))))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"PRICE>10,1345?0", "PRICE<=9,2?0", "ID=1,1?0", "NOTE!=elm,135?1", "NOTE IS NULL,2?1", "ID<>2,135?0"})
    void aConditionTestsTheRebuiltRow(String condition, String expected) {
        assertThat(scan(new Selection().where(condition))).isEqualTo(expected);
    }

    @Test
    void keysServeSeveralSelectionsThatEachKnowTheirOwnMatches() {
        Keys keys = new Keys(List.of(Key.parse("ID=1"), Key.parse("ID=2")));
        Selection all = new Selection().keys(keys);
        Selection late = new Selection().keys(keys).afterCsn("3");
        scan(all);
        scan(late);

        assertThat(all.unmatchedKeys()).isEmpty();
        assertThat(late.unmatchedKeys()).containsExactly(Key.parse("ID=1"));
    }

    @Test
    void twoReadingsOfOneRecordAreEqual() {
        List<Change> scanned = new ArrayList<>();
        new TrailScan(trail, TrailListener.STRICT::problem).forEach(new Selection(), scanned::add);
        try (Trail again = Trail.open(trail.firstFile().path())) {
            assertThat(new Seek(again).change(scanned.get(2).position()))
                    .isEqualTo(scanned.get(2))
                    .hasSameHashCodeAs(scanned.get(2))
                    .isNotEqualTo(scanned.get(3));
        }
    }

    @Test
    void aFailureHasAKindAndAPosition() {
        assertThatThrownBy(() -> new Seek(trail).change(new Position(0, 5)))
                .isInstanceOfSatisfying(
                        TrailException.class,
                        failure -> assertThat(List.of(failure.kind(), failure.position()))
                                .containsExactly(TrailException.Kind.NOT_THERE, new Position(0, 5)));
    }
}
