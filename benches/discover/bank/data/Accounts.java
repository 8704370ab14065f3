package bank.data;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

public class Accounts {
    private final Connection connection;

    public Accounts(Connection connection) throws SQLException {
        this.connection = connection;
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("create table account(id int primary key, balance int) as values (1, 100), (2, 100)");
        }
    }

    public void add(int id, int amount) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement("update account set balance = balance + ? where id = ?")) {
            update.setInt(1, amount);
            update.setInt(2, id);
            update.executeUpdate();
        }
    }

    public int balance(int id) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("select balance from account where id = ?")) {
            query.setInt(1, id);
            ResultSet rows = query.executeQuery();
            rows.next();
            return rows.getInt(1);
        }
    }
}
