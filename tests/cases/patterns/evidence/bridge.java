interface QuackBehaviour { void quack(); } // $ weak:implementor
class Loud implements QuackBehaviour { public void quack() {} }
abstract class Duck { // $ weak:abstraction
    QuackBehaviour behaviour;
    void call() { behaviour.quack(); }
    void job1() {} void job2() {} void job3() {} void job4() {} void job5() {} void job6() {} void job7() {} void job8() {} void job9() {} void job10() {} void job11() {} void job12() {}
}
class Mallard extends Duck { Mallard() { behaviour = new Loud(); } }

// Only one kind of sender has a channel.
interface Channel { void open(); void push(String text); } // $ weak:implementor
class Wire implements Channel { public void open() {} public void push(String text) {} }
interface Sender { void send(String text); } // $ weak:abstraction
class Silent implements Sender { public void send(String text) {} }
record Remote(Channel channel) implements Sender { public void send(String text) { channel.push(text); } }
