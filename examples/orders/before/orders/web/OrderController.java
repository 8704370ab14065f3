package orders.web;

import orders.domain.Order;
import orders.service.OrderService;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/orders")
public class OrderController {
    private final OrderService service;

    OrderController(OrderService service) {
        this.service = service;
    }

    @GetMapping("/{id}")
    public Order show(@PathVariable long id) {
        return service.find(id);
    }

    @PostMapping
    public long place(@RequestParam int cents) {
        return service.place(cents);
    }
}
