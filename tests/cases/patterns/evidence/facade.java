class Valve { void open() {} }
class Pump { Pump(Valve valve) {} void start() {} }
class Heater { void heat() {} }
class Machine implements Runnable { // $ weak:facade
    public void run() {
        new Pump(new Valve()).start();
        new Heater().heat();
        System.out.println(1); System.out.println(2); System.out.println(3); System.out.println(4); System.out.println(5); System.out.println(6); System.out.println(7);
        System.err.println(1); System.err.println(2); System.err.println(3); System.err.println(4); System.err.println(5); System.err.println(6); System.err.println(7);
    }
}
