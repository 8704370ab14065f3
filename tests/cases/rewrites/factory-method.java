interface Transport { void deliver(); }
class Truck implements Transport { public void deliver() { System.out.println("by road"); } }
class Ship implements Transport { public void deliver() { System.out.println("by sea"); } }
abstract class Logistics {
    void plan() { Transport transport = createTransport(); transport.deliver(); }
    protected abstract Transport createTransport();
}
class Road extends Logistics { protected Transport createTransport() { return new Truck(); } }
class Sea extends Logistics { protected Transport createTransport() { return new Ship(); } }
