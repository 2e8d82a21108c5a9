package io.ggtrail.format.analysis;

import java.util.Locale;

/** The names by which findings and causes are known to users. */
final class Names {

    private static final ClassValue<String> DASHED = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            return type.getSimpleName().replaceAll("(?<=.)(?=\\p{Upper})", "-").toLowerCase(Locale.ROOT);
        }
    };

    private Names() {}

    /** {@code lost-on-target} for a {@code LostOnTarget}. */
    static String of(Object conclusion) {
        return DASHED.get(conclusion.getClass());
    }
}
