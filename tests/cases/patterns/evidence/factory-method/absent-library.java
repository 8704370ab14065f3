// Creator and product are in a library that is not at hand.
class Ping implements org.acme.Message {}
class Pinger extends org.acme.Sender { @Override protected org.acme.Message createMessage() { return new Ping(); } } // $ creator factory_method
