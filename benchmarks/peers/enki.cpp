// Prints the ticks a second of one Khepera (24 rays) that steers up the stem of a T-maze in Enki.
#include <enki/PhysicalEngine.h>
#include <enki/robots/khepera/Khepera.h>

#include <chrono>
#include <iostream>

int main() {
    const double side = 60, corridor = 9;  // Centimetres.
    const double width = (side - corridor) / 2, length = side - corridor;
    Enki::World world(side, side);
    for (double x : {width / 2, side - width / 2}) {
        auto* wall = new Enki::PhysicalObject;
        wall->setRectangular(width, length, 5, -1);
        wall->pos = Enki::Point(x, length / 2);
        world.addObject(wall);
    }
    auto* robot = new Enki::Khepera(Enki::Khepera::CAPABILITIY_BASIC_SENSORS);
    world.addObject(robot);

    const int episodes = 2500, ticks = 200;
    const auto began = std::chrono::steady_clock::now();
    for (int episode = 0; episode < episodes; episode++) {
        robot->pos = Enki::Point(side / 2, corridor / 2);
        robot->angle = M_PI / 2;
        for (int tick = 0; tick < ticks; tick++) {
            const double imbalance = robot->infraredSensor1.getValue() + robot->infraredSensor2.getValue() -
                                     robot->infraredSensor3.getValue() - robot->infraredSensor4.getValue();
            robot->leftSpeed = 8 + 0.004 * imbalance;
            robot->rightSpeed = 8 - 0.004 * imbalance;
            world.step(0.05, 1);
        }
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
    std::cout << episodes * ticks / seconds.count() << "\n";
}
