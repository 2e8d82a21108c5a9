package io.ggtrail.cli.exceptions;

import io.ggtrail.format.TrailException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.LogManager;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an exceptions table over JDBC, in a read-only transaction that is rolled back. */
public final class ExceptionsDatabase {
    private static final String IDENTIFIER = "(?:[\\p{L}_][\\p{L}\\d_$#]*|\"[^\"]+\")";
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)(?:password|pwd)=([^&;]+)|:[^:/@]+/([^@/]+)@|//[^:/@]+:([^@]+)@");

    private final String url;
    private final @Nullable String user;
    private final @Nullable String password;

    public ExceptionsDatabase(String url, @Nullable String user, @Nullable String password) {
        this.url = url;
        this.user = user;
        this.password = password;
    }

    public static String queryOf(String table) {
        if (!table.matches(IDENTIFIER + "(\\." + IDENTIFIER + "){0,2}")) {
            throw new TrailException("'" + table + "' is not a table's name; --query takes a whole SELECT");
        }
        return "SELECT * FROM " + table;
    }

    List<InputRow> read(String typedQuery) {
        String query = typedQuery.strip().replaceFirst(";\\z", "");
        // A second statement could end the read-only transaction.
        if (!query.matches("(?is)\\(*\\s*(SELECT|WITH)\\b.*") || query.contains(";")) {
            throw new TrailException(
                    "--query takes one SELECT, with no semicolon inside it, since the database is only read");
        }
        // Drivers log their URL, which may hold the password.
        LogManager.getLogManager().reset();
        try (Connection connection = DriverManager.getConnection(url, user, password)) {
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            try (Statement statement = connection.createStatement()) {
                if (url.startsWith("jdbc:oracle:")) {
                    // Oracle's driver takes setReadOnly as a hint only.
                    statement.execute("SET TRANSACTION READ ONLY");
                }
                statement.setFetchSize(1000);
                statement.setMaxRows(ExceptionsInput.MAX_ROWS + 1);
                return rows(statement.executeQuery(query));
            } finally {
                connection.rollback();
            }
        } catch (SQLException failure) {
            throw new TrailException(
                    "cannot read the database: " + withoutSecrets(String.valueOf(failure.getMessage())));
        }
    }

    private static List<InputRow> rows(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<InputRow> rows = new ArrayList<>();
        while (result.next()) {
            Map<String, @Nullable String> fields = new LinkedHashMap<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                String text = result.getString(column);
                // An exact number may be spelled 3.82E+6 here, with no digit lost.
                boolean exponent =
                        text != null && text.contains("E+") && result.getObject(column) instanceof BigDecimal;
                fields.put(
                        columns.getColumnLabel(column),
                        exponent ? result.getBigDecimal(column).toPlainString() : text);
            }
            rows.add(new InputRow("row " + (rows.size() + 1), fields, null));
        }
        return rows;
    }

    private String withoutSecrets(String message) {
        String safe = message.replace(url, "the given URL").lines().findFirst().orElse("");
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
        return safe;
    }
}
