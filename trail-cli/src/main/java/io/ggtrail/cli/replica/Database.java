package io.ggtrail.cli.replica;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.TrailException;
import java.io.Console;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.logging.LogManager;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A connection in a read-only transaction, which is rolled back. It connects while its owner goes on. */
public final class Database implements AutoCloseable {
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)(?:password|pwd)=([^&;]+)|:[^:/@]+/([^@/]+)@|//[^:/@]+:([^@]+)@");

    /** Reads something. */
    public interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    private final String url;
    private final @Nullable String password;
    private final CompletableFuture<Connection> connection;

    public Database(String url, @Nullable String user, @Nullable String password) {
        this.url = url;
        this.password = password;
        this.connection = CompletableFuture.supplyAsync(() -> connect(user), task -> {
            Thread thread = new Thread(task, "connect");
            thread.setDaemon(true);
            thread.start();
        });
    }

    /** From the environment, or else a prompt. */
    @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to tell that there is no terminal.
    public static @Nullable String password(String variable, @Nullable String user) {
        String given = System.getenv(variable);
        if (given != null || user == null) {
            return given;
        }
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("Password for %s: ", user);
        return typed == null ? null : new String(typed);
    }

    private Connection connect(@Nullable String user) {
        // Drivers log their URL, which may hold the password.
        LogManager.getLogManager().reset();
        Properties properties = new Properties();
        Stream.ofNullable(user).forEach(name -> properties.setProperty("user", name));
        Stream.ofNullable(password).forEach(secret -> properties.setProperty("password", secret));
        try {
            // The manager would load Oracle's driver first, which takes longer than a small comparison.
            Connection opened = isPostgres()
                    ? new org.postgresql.Driver().connect(url, properties)
                    : DriverManager.getConnection(url, properties);
            opened.setAutoCommit(false);
            opened.setReadOnly(true);
            if (isPostgres()) {
                opened.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            } else if (url.startsWith("jdbc:oracle:")) {
                // Oracle's driver takes setReadOnly as a hint only.
                try (Statement statement = opened.createStatement()) {
                    statement.execute("SET TRANSACTION READ ONLY");
                }
            }
            return opened;
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    boolean isPostgres() {
        return url.startsWith("jdbc:postgresql:");
    }

    public <T> T read(Work<T> work) {
        try {
            return work.on(connection.join());
        } catch (CompletionException failure) {
            throw ExceptionUtils.asRuntimeException(requireNonNull(failure.getCause()));
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** Fails if connecting has. */
    void check() {
        if (connection.isCompletedExceptionally()) {
            read(Connection::isClosed);
        }
    }

    private TrailException failed(SQLException failure) {
        String safe = String.valueOf(failure.getMessage())
                .replace(url, "the given URL")
                .lines()
                .findFirst()
                .orElse("");
        List<String> secrets = new ArrayList<>(Stream.ofNullable(password).toList());
        PASSWORD_IN_URL
                .matcher(url)
                .results()
                .forEach(found -> IntStream.rangeClosed(1, 3)
                        .mapToObj(found::group)
                        .filter(Objects::nonNull)
                        .forEach(secrets::add));
        for (String secret : secrets) {
            safe = secret.isEmpty() ? safe : safe.replace(secret, "***");
        }
        return new TrailException("cannot read the database: " + safe);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void close() {
        connection.thenAccept(opened -> {
            try (opened) {
                opened.rollback();
            } catch (SQLException lost) {
                // Nothing was written, and what was read has been checked.
            }
        });
    }
}
