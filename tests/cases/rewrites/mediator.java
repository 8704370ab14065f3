import java.util.*;

interface Tower { void request(Plane from, String text); }
class Airport implements Tower {
    private final List<Plane> planes = new ArrayList<>();
    void admit(Plane plane) { planes.add(plane); }
    public void request(Plane from, String text) { for (Plane plane : planes) if (plane != from) plane.hear(text); }
}
class Plane {
    private final Tower tower;
    Plane(Tower tower) { this.tower = tower; }
    void land() { tower.request(this, "landing"); }
    void hear(String text) { System.out.println(text); }
}
