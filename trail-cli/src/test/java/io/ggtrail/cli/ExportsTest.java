package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExportsTest {
    @Test
    void theCommandLineUsesOnlyWhatTheLibraryExports() throws IOException {
        String module = Files.readString(Path.of("../trail-format/src/main/java/module-info.java"));
        Pattern imported = Pattern.compile("io\\.ggtrail\\.format(\\.[a-z]+)*(?=\\.[A-Z])");
        Set<String> used = new TreeSet<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                imported.matcher(Files.readString(file)).results().forEach(name -> used.add(name.group()));
            }
        }
        assertThat(used).isNotEmpty().allMatch(name -> module.contains("exports " + name + ";"));
    }
}
