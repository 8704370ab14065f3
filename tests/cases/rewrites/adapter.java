interface Log { void write(String line); }
class Console implements Log { public void write(String line) { System.out.println(line); } }
class Teletype { void print(String text) { System.out.print(text); } void feed() { System.out.println(); } }
class TeletypeLog implements Log {
    private final Teletype teletype;
    TeletypeLog(Teletype teletype) { this.teletype = teletype; }
    public void write(String line) { teletype.print(line); teletype.feed(); }
}
