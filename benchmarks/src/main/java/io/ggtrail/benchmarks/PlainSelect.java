package io.ggtrail.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The yardstick for compare: it reads every column of a table over JDBC, and does nothing with them. */
public final class PlainSelect {
    private PlainSelect() {}

    /** Arguments: a JDBC URL and a table. */
    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection(args[0]);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(2000);
            ResultSet rows = statement.executeQuery("SELECT * FROM " + args[1]);
            int columns = rows.getMetaData().getColumnCount();
            long characters = 0;
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    characters += rows.getString(column).length();
                }
            }
            System.out.println(characters);
        }
    }
}
