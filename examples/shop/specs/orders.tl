//! What the shop promises about its orders and its journal.

/// {order} is passed on although no charge for it went through
property paid_first(order: Order) {
    event charged = PaymentGateway.charge(..) returns true directly within Checkout.place(order);
    event passed_on = OrderListener.orderPlaced(order);

    assert always (passed_on implies once charged);
}

/// {journal} is used after it was closed
property journal_life(journal: Journal) {
    machine {
        initial unborn;
        final closed;
        unborn -> open: journal.new(..);
        open -> open: journal.orderPlaced(..);
        open -> closed: journal.close();
    }
}
