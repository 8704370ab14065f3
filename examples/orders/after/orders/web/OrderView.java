package orders.web;

public record OrderView(long id, int cents) {}
