import java.util.*;

interface Shipping { int cost(int weight); }
class ByAir implements Shipping { public int cost(int weight) { return weight * 9; } }
class BySea implements Shipping { public int cost(int weight) { return weight * 2; } }
class Parcel {
    private Shipping shipping;
    private final List<Integer> weights = new ArrayList<>();
    Parcel(Shipping shipping) { this.shipping = shipping; }
    void sendBy(Shipping other) { shipping = other; }
    void pack(int weight) { weights.add(weight); }
    void quote() { for (int weight : weights) System.out.println(costOf(weight)); }
    private int costOf(int weight) { return shipping.cost(weight); }
}
class Shop { void sell() { Parcel parcel = new Parcel(new ByAir()); parcel.sendBy(new BySea()); parcel.quote(); } }
