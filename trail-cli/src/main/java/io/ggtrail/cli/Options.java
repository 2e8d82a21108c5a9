package io.ggtrail.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * A command's options, in the order of its help, each with what takes its value. They are declared in code, because
 * reading picocli's annotations takes the JVM a quarter of a short run.
 */
final class Options {
    /** An option or operand, and what takes each of its values. */
    private record Binding<T>(ArgSpec argument, Class<T> type, Consumer<T> taker) {
        void deliver() {
            Object value = argument.getValue();
            for (Object each : value instanceof List<?> several ? several : List.of(value)) {
                taker.accept(type.cast(each));
            }
        }
    }

    private final CommandSpec spec = CommandSpec.create();
    private final List<Binding<?>> bindings = new ArrayList<>();

    Options(Subcommand command) {
        spec.usageMessage().sortOptions(false).abbreviateSynopsis(true).width(100);
        command.declare(this);
        command.declareCommon(this);
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
    }

    void describe(String description, String... footer) {
        spec.usageMessage().description(description).footer("", String.join("\n", footer));
    }

    /** Here and below, {@code names} may be a short and a long one, with a blank between. */
    void flag(String names, Runnable taker, String description) {
        add(named(names, description).type(boolean.class).initialValue(false), Boolean.class, set -> {
            if (set) {
                taker.run();
            }
        });
    }

    void text(String names, String label, Consumer<String> taker, String description) {
        add(named(names, description).paramLabel(label).type(String.class), String.class, taker);
    }

    void number(String names, String label, Consumer<Integer> taker, String description) {
        add(named(names, description).paramLabel(label).type(Integer.class), Integer.class, taker);
    }

    /** An option that may be repeated. */
    void texts(String names, String label, Consumer<String> taker, String description) {
        add(
                named(names, description).paramLabel(label).type(List.class).auxiliaryTypes(String.class),
                String.class,
                taker);
    }

    /** An option that must be given, with one path or more. */
    void requiredPaths(String names, String label, Consumer<Path> taker, String description) {
        add(
                named(names, description)
                        .paramLabel(label)
                        .type(List.class)
                        .auxiliaryTypes(Path.class)
                        .arity("1..*")
                        .required(true),
                Path.class,
                taker);
    }

    /** {@code arity} is {@code 0..1}, {@code 0..*} or {@code 1..*}. */
    void operands(String label, String arity, Consumer<Path> taker, String description) {
        operands(label, arity, Path.class, taker, description);
    }

    <T> void operands(String label, String arity, Class<T> type, Consumer<T> taker, String description) {
        boolean several = arity.endsWith("*");
        PositionalParamSpec operands = PositionalParamSpec.builder()
                .paramLabel(label)
                .arity(arity)
                .index(several ? "0..*" : "0")
                .required(arity.startsWith("1"))
                .type(several ? List.class : type)
                .auxiliaryTypes(type)
                .description(description)
                .build();
        spec.addPositional(operands);
        bindings.add(new Binding<>(operands, type, taker));
    }

    private static OptionSpec.Builder named(String names, String description) {
        return OptionSpec.builder(names.split(" ", -1)).description(description);
    }

    private <T> void add(OptionSpec.Builder builder, Class<T> type, Consumer<T> taker) {
        OptionSpec option = builder.build();
        spec.addOption(option);
        bindings.add(new Binding<>(option, type, taker));
    }

    CommandLine commandLine() {
        return new CommandLine(spec).setExpandAtFiles(false);
    }

    /** Hands over what the command line has parsed. */
    void deliver() {
        for (Binding<?> binding : bindings) {
            if (binding.argument.getValue() != null) {
                binding.deliver();
            }
        }
    }
}
