interface Notifier { void send(String text); }
class Mail implements Notifier { public void send(String text) { System.out.println(text); } }
class AlsoBySms implements Notifier {
    private final Notifier inner;
    AlsoBySms(Notifier inner) { this.inner = inner; }
    public void send(String text) { inner.send(text); System.out.println("sms"); }
}
class Shouting implements Notifier {
    private final Notifier inner;
    Shouting(Notifier inner) { this.inner = inner; }
    public void send(String text) { pass(text.toUpperCase()); }
    private void pass(String text) { inner.send(text); }
}
class Alarm { void ring() { new Shouting(new AlsoBySms(new Mail())).send("fire"); } }
