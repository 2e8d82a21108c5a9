package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Position;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.testdata.Chromium;
import io.ggtrail.testdata.simulation.Weekend;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The HTML report in headless Chromium. */
class BrowserTest {

    private static ChromeDriver browser;

    @TempDir
    Path folder;

    /** The positions of the three failures of {@link #openSmallReport}. */
    private final List<Position> failed = new ArrayList<>();

    private static Optional<File> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }

    @BeforeAll
    static void startTheBrowser() {
        Assumptions.assumeTrue(
                (onPath("chromium").isPresent() && onPath("chromedriver").isPresent()) || System.getenv("CI") != null,
                "skipped: chromium and chromedriver are not on the PATH");
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium").orElseThrow())
                .addArguments(Chromium.headlessFlags())
                .addArguments("--disable-dev-shm-usage");
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                        .build(),
                options);
    }

    @AfterAll
    static void stopIt() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void useALightDesktop() {
        resize(1200);
        emulate("screen", "light");
    }

    private static void resize(int width) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    }

    private static void emulate(String media, String scheme) {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("media", media, "features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    private void open(Cli report) throws IOException {
        browser.get(Files.writeString(folder.resolve("report.html"), report.out())
                .toUri()
                .toString());
    }

    /** Two failures on one day, and one three weeks later. */
    private void openSmallReport() throws IOException {
        Staging staging = new Staging(folder);
        Table names = staging.writer.table("S.NAMES", Cli.text("NAME").asKey(), Cli.text("NOTE"));
        Table numbers = staging.writer.table("S.NUMBERS", Cli.ID);
        failed.add(staging.fail(
                1403, Edit.delete(names, "NAME=two  spaces|NOTE=</noscript><img src=x>" + "long".repeat(60))));
        failed.add(staging.fail(1, Edit.insert(numbers, "ID=9")));
        staging.time = staging.time.plus(Duration.ofDays(21));
        failed.add(staging.fail(1, Edit.insert(numbers, "ID=9005")));
        open(staging.run("explain", "--format html"));
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static Object evaluate(String expression) {
        return browser.executeScript("return " + expression);
    }

    /** After the events that are queued have run. */
    private static String shown() {
        return (String)
                browser.executeAsyncScript(
                        "setTimeout(() => arguments[0]([...document.querySelectorAll('details:not([hidden])')].map(entry => entry.id).sort().join(' ')), 50)");
    }

    @Test
    void spacesSurviveShowingAndCopyingAndDataStaysText() throws IOException {
        openSmallReport();
        find("#e1 summary").click();
        assertThat((String) evaluate("document.getElementById('e1').innerText"))
                .contains("NAME=two  spaces", "</noscript><img src=x>");
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();

        browser.executeScript("navigator.clipboard.writeText = async text => window.copied = text");
        find("#i2 button").click();
        assertThat((String) evaluate("window.copied"))
                .contains("\n  VERSIONS BETWEEN")
                .endsWith("\"NAME\" = 'two  spaces';");
    }

    @Test
    void itOpensWithWhatIsIncompleteAndThenTheIncidents() throws IOException {
        Staging staging = new Staging(folder);
        Table table = staging.writer.table("S.T", Cli.ID);
        Position position = staging.commit(Edit.insert(table, "ID=1"));
        staging.writer.writeBytes(new byte[40]);
        staging.commit(Edit.insert(table, "ID=2"));
        staging.writer.close();
        open(Cli.typing(
                "REPLICAT,TGT_TABLE,ERR_MSG,TRAIL_SEQNO,TRAIL_RBA\nREP7,DW.T,ORA-00001: taken,0," + position.rba(),
                "explain",
                "--format html --trail",
                folder.resolve("aa")));

        assertThat(find("body").getText())
                .containsSubsequence(
                        "REP7", "incomplete", "1 exception: the target has a row", "ORA-00001: taken", "DW.T");
        assertThat(browser.findElements(By.id("timeline"))).isEmpty();
    }

    @Test
    void theFilterKnowsWholeValues() throws IOException {
        openSmallReport();
        Map.of(
                        "ID=9",
                        "e2",
                        "ORA-1403",
                        "e1",
                        "ora-00001 9005",
                        "e3",
                        failed.get(1).toString(),
                        "e2",
                        "103",
                        "e3",
                        "x101",
                        "e1",
                        "NAME=two  spaces",
                        "e1",
                        "numb",
                        "e2 e3",
                        "NAME=two spaces",
                        "")
                .forEach((query, expected) -> {
                    find("#filter").sendKeys(Keys.chord(Keys.CONTROL, "a"), query);
                    assertThat(shown()).as(query).isEqualTo(expected);
                });
    }

    @Test
    void everyLinkLeadsToExceptionsAndBackRestoresTheFilter() throws IOException {
        openSmallReport();
        for (WebElement link : browser.findElements(By.cssSelector("a[href^='#q=']:not([href='#q='])"))) {
            browser.executeScript("arguments[0].click()", link);
            assertThat(shown()).as(link.getDomAttribute("href")).isIn("e1", "e2", "e3", "e2 e3");
        }
        assertThat(browser.findElements(By.cssSelector("body > section:not(#exceptions) tbody tr:not(:has(a))")))
                .isEmpty();

        find("#i1 p.screen a").click();
        assertThat(shown()).isEqualTo("e2 e3");
        browser.executeScript("location.hash = 'e1'");
        assertThat(shown()).isEqualTo("e1 e2 e3");
        assertThat(find("#e1 table").isDisplayed()).isTrue();
        browser.navigate().back();
        assertThat(shown()).isEqualTo("e2 e3");
        browser.navigate().refresh();
        assertThat(shown()).isEqualTo("e2 e3");
    }

    @Test
    void theChartKeepsItsEmptyWeeks() throws IOException {
        openSmallReport();
        List<WebElement> bars = find(".lane").findElements(By.tagName("a"));
        int width = find(".lane").getRect().getWidth();

        assertThat(bars).hasSize(2).allMatch(bar -> bar.getRect().getWidth() < width / 50);
        assertThat(bars.get(1).getRect().getX() - bars.get(0).getRect().getX()).isGreaterThan(width * 9 / 10);
        assertThat(find(".axis").getText()).contains("2026-05-07", "2026-05-21");
    }

    @Test
    void printingUnfoldsEveryExceptionOfALargeReport() throws IOException {
        int count = new Weekend(1, 4500, folder).failures().size();
        open(Cli.run("explain", folder.resolve("exceptions.csv"), "--format html --trail", folder.resolve("rt")));
        assertThat(evaluate("document.querySelectorAll('details dl').length")).isEqualTo(0L);

        browser.executeScript("dispatchEvent(new Event('beforeprint'))");
        assertThat(evaluate("document.querySelectorAll('details[open] dl').length"))
                .isEqualTo((long) count);
    }

    @Test
    void aPhoneCutsNothingOff() throws IOException {
        resize(360);
        openSmallReport();
        browser.executeScript(
                "document.querySelectorAll('details').forEach(entry => { entry.open = true; entry.style.contentVisibility = 'visible'; })");

        assertThat(
                        evaluate(
                                "[...document.querySelectorAll('body *:not(.axis, .axis *)')].filter(node => node.getBoundingClientRect().right > innerWidth || node.scrollWidth > innerWidth).map(node => node.tagName).join()"))
                .isEqualTo("");
    }

    @ParameterizedTest
    @ValueSource(strings = {"light", "dark"})
    void allTextStandsOutFromThePage(String scheme) throws IOException {
        emulate("screen", scheme);
        openSmallReport();
        Number leastContrast = (Number) browser.executeScript("""
            const light = colour => colour.match(/\\d+/g).slice(0, 3).reduce((sum, part, at) => sum + [.2126, .7152, .0722][at] * ((part / 255 + .055) / 1.055) ** 2.4, .05);
            const page = light(getComputedStyle(document.body).backgroundColor);
            return Math.min(...[...document.querySelectorAll('body *')].map(node => light(getComputedStyle(node).color) / page).map(ratio => Math.max(ratio, 1 / ratio)));
            """);

        assertThat(leastContrast.doubleValue()).isGreaterThan(4.5);
        assertThat(find("body").getCssValue("background-color").startsWith("rgba(255"))
                .isEqualTo(scheme.equals("light"));
    }
}
