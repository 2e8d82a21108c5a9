package io.ggtrail.format.spill;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class SorterTest {
    @Property(tries = 30)
    void sortsAsAListDoesHoweverOftenItSpills(
            @ForAll @Size(max = 300) List<@StringLength(min = 1, max = 900) String> texts,
            @ForAll @IntRange(max = 28) int weightBits) {
        Comparator<String> byFirst = comparing(text -> text.charAt(0) % 7);
        List<String> sorted = new ArrayList<>();
        try (Sorter<String> sorter = new Sorter<>(byFirst, new Codec<>() {
            @Override
            public long weight(String text) {
                return 1L << weightBits;
            }

            @Override
            public void write(String text, DataOutput out) throws IOException {
                out.writeUTF(text);
            }

            @Override
            public String read(DataInput in) throws IOException {
                return in.readUTF();
            }
        })) {
            texts.forEach(sorter::add);
            sorter.forEach(text -> {});
            sorter.forEach(sorted::add);
        }
        assertThat(sorted).isEqualTo(texts.stream().sorted(byFirst).toList());
    }
}
