package bank.service;

import bank.data.Accounts;
import java.sql.SQLException;

public record Transfers(Accounts accounts) {
    public int move(int from, int to, int amount) throws SQLException {
        accounts.add(from, -amount);
        accounts.add(to, amount);
        return accounts.balance(from);
    }
}
