package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles and runs the examples of docs/library.md against the module, so that they can use only what it exports. */
class LibraryDocsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "SeekOne,3820378 full row test",
        "InMemory,files 7",
        "WriteOne,UPDATE SHOP.ITEMS at 0:",
        "ScanKeys,UPDATE SRCPDB.APPUSER.HC_MISSING_UPDATE at 7:"
    })
    void theExampleRuns(String name, String expected) throws IOException, InterruptedException {
        String source = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Cli.ROOT.resolve("docs/library.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains("class " + name))
                .findFirst()
                .orElseThrow();
        String modules = Arrays.stream(
                        System.getProperty("surefire.test.class.path", System.getProperty("java.class.path"))
                                .split(File.pathSeparator))
                .filter(entry -> entry.matches(".*(trail-format|netty|commons-(compress|io|codec|lang3)|jspecify).*"))
                .collect(joining(File.pathSeparator));
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--module-path",
                        modules,
                        "--add-modules",
                        "io.ggtrail.format",
                        Files.writeString(folder.resolve(name + ".java"), source)
                                .toString())
                .directory(Cli.ROOT.toFile())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(java.getInputStream().readAllBytes(), UTF_8)).contains(expected);
        assertThat(java.waitFor()).isZero();
    }
}
