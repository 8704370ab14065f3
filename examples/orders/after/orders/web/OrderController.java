package orders.web;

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
    public OrderView show(@PathVariable long id) {
        return service.find(id).view();
    }

    @PostMapping
    public long place(@RequestParam int cents) {
        return service.place(cents);
    }
}
