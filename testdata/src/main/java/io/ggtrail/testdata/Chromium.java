package io.ggtrail.testdata;

import java.util.ArrayList;
import java.util.List;

/** How tests and benchmarks start the browser. */
public final class Chromium {

    private Chromium() {}

    /** For a run with no window and no background traffic. */
    public static List<String> headlessFlags() {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync"));
        // Chromium refuses to start its sandbox as root.
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        return flags;
    }
}
