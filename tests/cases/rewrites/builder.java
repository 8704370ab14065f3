class Meal { void add(String dish) { System.out.println(dish); } }
interface Cook { void starter(); void main(); Meal serve(); }
class Vegan implements Cook {
    private final Meal meal = new Meal();
    public void starter() { meal.add("salad"); }
    public void main() { meal.add("beans"); }
    public Meal serve() { return meal; }
}
class Grill implements Cook {
    private final Meal meal = new Meal();
    public void starter() { meal.add("wings"); }
    public void main() { meal.add("steak"); }
    public Meal serve() { return meal; }
}
class Waiter { Meal order(Cook cook) { cook.starter(); cook.main(); return cook.serve(); } }
