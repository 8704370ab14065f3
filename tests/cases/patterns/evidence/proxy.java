interface Report { void print(); }
class FullReport implements Report { public void print() {} }
class ReportProxy implements Report { public void print() { new FullReport().print(); } } // $ proxy

interface Session { void open(); void close(); }
class LocalSession implements Session { public void open() {} public void close() {} }
class CurrentSession implements Session { // $ proxy
    private Session find() { return Sessions.ofThisThread(); }
    public void open() { find().open(); }
    public void close() { find().close(); }
}
class Sessions { static Session ofThisThread() { return new LocalSession(); } }

class Door { void open(String who) {} }
class DoorProxy extends Door { void open(String who) { if (who.isEmpty()) super.open(who); } } // $ proxy

// It shares one small interface with a part of its own.
interface Flushing { void flush(); }
class Socket implements Flushing { public void flush() {} }
class Client implements Flushing { // $ weak:proxy
    private final Socket socket = new Socket();
    public void flush() { socket.flush(); }
    public void get() {}
    public void put() {}
    public void delete() {}
}
