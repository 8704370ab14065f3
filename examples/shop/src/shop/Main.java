package shop;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import shop.catalog.Bundle;
import shop.catalog.Catalog;
import shop.catalog.GiftCard;
import shop.catalog.Product;
import shop.order.Checkout;
import shop.order.Order;
import shop.order.PercentOff;
import shop.payment.AuditedGateway;
import shop.payment.PaymentGateway;
import shop.payment.PrepaidGateway;
import shop.payment.SurchargeGateway;
import shop.receipt.Journal;
import shop.receipt.PaperReceipt;
import shop.shipping.MailWarehouse;
import shop.shipping.Warehouse;

public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        stock(Catalog.instance());

        PrepaidGateway accounts = new PrepaidGateway();
        accounts.deposit("account-1", 10_000);
        PaymentGateway gateway = new AuditedGateway(new SurchargeGateway(accounts, 30), System.out);

        Checkout checkout = new Checkout(gateway, new PercentOff(10));
        Warehouse warehouse = new MailWarehouse();
        StringWriter receipts = new StringWriter();
        try (Journal journal = new Journal(receipts, new PaperReceipt())) {
            checkout.addListener(warehouse);
            checkout.addListener(journal);
            checkout.place(order(1, "account-1", "tea-set", "card-25"));
            checkout.place(order(2, "account-2", "teapot"));
            checkout.removeListener(journal);
        }
        System.out.print(receipts);
        warehouse.labels().forEach(System.out::println);
    }

    private static void stock(Catalog catalog) {
        Product teapot = new Product("Teapot", 2400, 900);
        Bundle teaSet = new Bundle("Tea set");
        teaSet.add(teapot);
        teaSet.add(new Product("Cup", 650, 220));
        catalog.list("teapot", teapot);
        catalog.list("tea-set", teaSet);
        catalog.list("card-25", new GiftCard(2500));
    }

    private static Order order(int number, String customer, String... skus) {
        return new Order(number, customer, List.of(skus).stream().map(Catalog.instance()::find).toList());
    }
}
